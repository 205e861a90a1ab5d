package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.event.AbstractSchedulerListener;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import io.sluice.testing.Postgres;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * db-scheduler in this process, set up for throughput: it claims in batches (lock-and-fetch), polls
 * every 20 ms, and has a connection for each thread. Producers commit empty jobs one at a time,
 * with ascending ids. It deletes a finished job, so it keeps no history.
 */
final class DbSchedulerQueue implements AutoCloseable {
  private static final int MOST_UNFINISHED = 2_000;
  private static final String TABLE =
      """
      CREATE TABLE scheduled_tasks (
        task_name TEXT, task_instance TEXT, task_data BYTEA, version BIGINT NOT NULL,
        execution_time TIMESTAMPTZ NOT NULL, picked BOOLEAN NOT NULL, picked_by TEXT,
        last_heartbeat TIMESTAMPTZ, last_success TIMESTAMPTZ, last_failure TIMESTAMPTZ,
        consecutive_failures INTEGER, PRIMARY KEY (task_name, task_instance));
      CREATE INDEX ON scheduled_tasks (execution_time);
      CREATE INDEX ON scheduled_tasks (last_heartbeat)
      """;

  private final OneTimeTask<Void> task = Tasks.oneTime("job").execute((job, context) -> {});
  private final HikariDataSource connections = new HikariDataSource();
  private final Semaphore room = new Semaphore(MOST_UNFINISHED);
  private final AtomicLong submitted = new AtomicLong();
  private final AtomicLong finished = new AtomicLong();
  private final Scheduler scheduler;
  private final int threads;

  /** With that many workers, and as many producers. */
  DbSchedulerQueue(Postgres postgres, int threads) {
    this.threads = threads;
    String database = postgres.newDatabase();
    postgres.execute(database, TABLE);
    connections.setJdbcUrl(postgres.urlWithCredentials(database));
    connections.setMaximumPoolSize(2 * threads + 2);
    scheduler =
        Scheduler.create(connections, task)
            .threads(threads)
            .pollingInterval(Duration.ofMillis(20))
            .pollUsingLockAndFetch(4, 20)
            .addSchedulerListener(
                new AbstractSchedulerListener() {
                  @Override
                  public void onExecutionComplete(ExecutionComplete execution) {
                    finished.incrementAndGet();
                    room.release();
                  }
                })
            .build();
    scheduler.start();
  }

  /** Counts until the last job that was submitted in that time has finished. */
  double jobsPerSecond(Duration length) {
    long before = finished.get();
    long began = System.nanoTime();
    ExecutorService producers = Executors.newFixedThreadPool(threads);
    try {
      Stream.generate(() ->
              CompletableFuture.runAsync(() -> produceUntil(began + length.toNanos()), producers))
          .limit(threads)
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      producers.shutdown();
    }
    room.acquireUninterruptibly(MOST_UNFINISHED);
    room.release(MOST_UNFINISHED);
    return (finished.get() - before) * 1e9 / (System.nanoTime() - began);
  }

  private void produceUntil(long nanoTime) {
    while (System.nanoTime() < nanoTime) {
      room.acquireUninterruptibly();
      String id = HexFormat.of().toHexDigits(submitted.incrementAndGet());
      assertThat(scheduler.scheduleIfNotExists(task.instance(id), Instant.now())).isTrue();
    }
  }

  @Override
  public void close() {
    scheduler.stop();
    connections.close();
  }
}
