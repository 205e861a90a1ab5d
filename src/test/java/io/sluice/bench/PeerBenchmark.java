package io.sluice.bench;

import io.sluice.testing.Postgres;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Durable jobs a second, beside two queues on a PostgreSQL that flushes every commit. Each peer is
 * tried at several sizes, and counts with its best.
 *
 * <p>Argument: {@code round}, in seconds (5).
 */
public final class PeerBenchmark {
  /** What {@link LeaseLoad} has stored with each job. */
  static final String PAYLOAD = "{\"team\":\"benchmark\"}";

  private final Report report = new Report(PeerBenchmark.class);
  private final Duration round;
  private double bestPeer;

  private PeerBenchmark(Duration round) {
    this.round = round;
  }

  public static void main(String[] arguments) throws IOException {
    PeerBenchmark benchmark =
        new PeerBenchmark(new Arguments(arguments, "round").seconds("round", 5));
    try (Postgres postgres = Postgres.start("shared_buffers=1GB", "max_wal_size=4GB")) {
      benchmark.skipLocked(postgres);
      benchmark.dbScheduler(postgres);
    }
    benchmark.sluice(LeaseLoad.Ids.GENERATED, 3);
    benchmark.sluice(LeaseLoad.Ids.RANDOM, 2);
  }

  private void skipLocked(Postgres postgres) throws IOException {
    for (int clients : List.of(2, 4, 8, 16, 64)) {
      peer(
          "SKIP LOCKED, " + clients + " clients",
          SkipLockedQueue.jobsPerSecond(postgres, clients, round));
    }
  }

  private void dbScheduler(Postgres postgres) {
    try (DbSchedulerQueue warmUp = new DbSchedulerQueue(postgres, 16)) {
      warmUp.jobsPerSecond(round.multipliedBy(4));
    }
    for (int threads : List.of(4, 8, 16, 32)) {
      try (DbSchedulerQueue queue = new DbSchedulerQueue(postgres, threads)) {
        queue.jobsPerSecond(Duration.ofSeconds(1));
        peer("db-scheduler, " + threads + " producers and workers", queue.jobsPerSecond(round));
      }
    }
  }

  private void peer(String name, double jobsPerSecond) {
    report.figure(name, jobsPerSecond, "jobs/s");
    bestPeer = Math.max(bestPeer, jobsPerSecond);
  }

  private void sluice(LeaseLoad.Ids ids, int target) throws IOException {
    try (BenchServer server = BenchServer.start(BenchServer.sharedPool(LeaseLoad.CLIENTS));
        LeaseLoad load = new LeaseLoad(server.url(), 10, ids)) {
      load.flatOut(round.multipliedBy(3));
      double rate = load.flatOut(round.multipliedBy(2)).jobsPerSecond();
      report.figure("Sluice, " + ids, rate, "jobs/s");
      report.atLeast("Against the best peer", rate / bestPeer, target, "times");
    }
  }
}
