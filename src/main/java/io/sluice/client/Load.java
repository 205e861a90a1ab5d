package io.sluice.client;

import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import io.sluice.model.Labels;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Plays workloads against a service until it is closed. Each job has a thread, asleep or in a long
 * poll, so the service's limits on running and waiting jobs bound their number.
 */
public final class Load implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Load.class.getName());
  private static final Duration TTL = Duration.ofSeconds(4);
  private static final Duration RENEWAL = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofSeconds(20);
  private static final Duration ANSWER_TIME = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofMillis(1500);

  /** What a job's owner does with it. Taking turns, not chances, shows each within seconds. */
  private enum Fate {
    SUCCEED,
    FAIL,
    /** Cancels it soon after submitting it, whether it waits or runs by then. */
    CANCEL,
    /** Gives it a job timeout that is too short for a queue. */
    HURRY,
    /** Submits it and is never heard of again. */
    VANISH;

    static Fate of(long job) {
      return switch ((int) (job % 40)) {
        case 1, 21 -> FAIL;
        case 2, 16, 30 -> CANCEL;
        case 14 -> HURRY;
        case 18 -> VANISH;
        default -> SUCCEED;
      };
    }
  }

  /** A piece of the load, which blocks. */
  private interface Task {
    void run() throws IOException, Declined, InterruptedException;
  }

  private final Endpoint service;
  private final LeaseClient api;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private Load(Endpoint service) {
    this.service = service;
    api = new LeaseClient(service, ANSWER_TIME);
  }

  public static Load start(Endpoint service, List<Workload> workloads) {
    Load load = new Load(service);
    workloads.forEach(workload -> load.spawn(() -> load.play(workload)));
    return load;
  }

  private void spawn(Task task) {
    threads.execute(() -> {
      try {
        task.run();
      } catch (IOException | Declined e) {
        LOG.log(Level.DEBUG, "A job of the load was refused or cut off", e);
      } catch (InterruptedException | RejectedExecutionException closed) {
        Thread.currentThread().interrupt();
      }
    });
  }

  private void play(Workload workload) throws InterruptedException {
    long start = System.nanoTime();
    for (long job = 0; ; job++) {
      Fate fate = Fate.of(job);
      spawn(
          workload.kind() == JobKind.LEASE
              ? () -> live(workload, fate)
              : () -> query(workload, fate));
      double rate = workload.perSecondAt(Duration.ofNanos(System.nanoTime() - start));
      Thread.sleep(around(1000 / rate));
    }
  }

  /** Submits a query that computes a little and then holds its place. Nobody reads its rows. */
  private void query(Workload workload, Fate fate) throws IOException {
    String sql =
        "SELECT SUM(DIV(n, %s)) AS total, SLEEP_MS(%s) AS held FROM UNNEST(GENERATE_ARRAY(1, 1000)) AS n"
            .formatted(fate == Fate.FAIL ? 0 : 7, around((double) workload.meanRun().toMillis()));
    String job =
        """
        {"jobReference": {"location": "%s"},
         "configuration": {"query": {"query": "%s", "priority": "%s"}}}
        """
            .formatted(workload.location(), sql, workload.priority());
    service.post(
        "/bigquery/v2/projects/" + workload.project() + "/jobs",
        job.getBytes(StandardCharsets.UTF_8),
        ANSWER_TIME,
        Duration.ZERO);
  }

  private void live(Workload workload, Fate fate)
      throws IOException, Declined, InterruptedException {
    JobKey key = LeaseRequest.newKey(workload.project());
    Duration timeout = fate == Fate.HURRY ? PATIENCE : Duration.ZERO;
    Lease lease =
        api.submit(
            new LeaseRequest(
                key, workload.location(), workload.priority(), TTL, timeout, Labels.NONE));
    if (fate == Fate.VANISH) {
      return;
    }
    if (fate == Fate.CANCEL) {
      Thread.sleep(PATIENCE.toMillis());
      api.cancel(key);
      api.finish(key, null);
      return;
    }
    while (lease.state() == JobState.PENDING) {
      lease = api.renew(key, POLL);
    }
    Deadline end = Deadline.in(Duration.ofMillis(around((double) workload.meanRun().toMillis())));
    while (lease.state() == JobState.RUNNING && !lease.cancelRequested() && !end.hasPassed()) {
      TimeUnit.NANOSECONDS.sleep(end.left(RENEWAL).toNanos());
      lease = api.renew(key, Duration.ZERO);
    }
    api.finish(key, fate == Fate.FAIL ? "The demo fails one job in twenty." : null);
  }

  private static long around(double mean) {
    return Math.round(mean * ThreadLocalRandom.current().nextDouble(0.3, 1.7));
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
