package io.sluice.bench;

import io.sluice.testing.Postgres;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Durable jobs a second, beside two queues on a PostgreSQL that flushes every commit. Each peer is
 * tried at several sizes and goes on with its best. All then run in turns, so that the machine's
 * drift falls on each alike.
 *
 * <p>Argument: {@code round}, in seconds (4).
 */
public final class PeerBenchmark {
  /** What {@link LeaseLoad} has stored with each job. */
  static final String PAYLOAD = "{\"team\":\"benchmark\"}";

  private static final int PROJECTS = 10;
  private static final int TURNS = 5;

  private interface Round {
    double jobsPerSecond() throws IOException;
  }

  private interface Peer {
    double jobsPerSecond(int size) throws IOException;
  }

  private final Report report = new Report(PeerBenchmark.class);
  private final Postgres postgres;
  private final Duration round;

  private PeerBenchmark(Postgres postgres, Duration round) {
    this.postgres = postgres;
    this.round = round;
  }

  public static void main(String[] arguments) throws IOException {
    Duration round = new Arguments(arguments, "round").seconds("round", 4);
    try (Postgres postgres = Postgres.start("shared_buffers=1GB", "max_wal_size=4GB")) {
      new PeerBenchmark(postgres, round).compare();
    }
  }

  private void compare() throws IOException {
    Round skipLocked =
        atItsBest(
            "SKIP LOCKED, %s clients",
            List.of(4, 8, 16, 64),
            clients -> SkipLockedQueue.jobsPerSecond(postgres, clients, round));
    dbScheduler(16, LeaseLoad.WARM_UP);
    Round dbScheduler =
        atItsBest(
            "db-scheduler, %s producers and workers",
            List.of(4, 8, 16, 32), threads -> dbScheduler(threads, round));
    String configuration = BenchServer.sharedPool(LeaseLoad.CLIENTS);
    try (BenchServer one = BenchServer.start(configuration);
        BenchServer other = BenchServer.start(configuration);
        LeaseLoad generated = new LeaseLoad(one.url(), PROJECTS, LeaseLoad.Ids.GENERATED);
        LeaseLoad random = new LeaseLoad(other.url(), PROJECTS, LeaseLoad.Ids.RANDOM)) {
      generated.flatOut(LeaseLoad.WARM_UP);
      random.flatOut(LeaseLoad.WARM_UP);
      double[] rates =
          inTurns(
              List.of(
                  skipLocked,
                  dbScheduler,
                  () -> generated.flatOut(round).jobsPerSecond(),
                  () -> random.flatOut(round).jobsPerSecond()));
      double bestPeer = Math.max(rates[0], rates[1]);
      report.figure("In turns: SKIP LOCKED", rates[0], "jobs/s");
      report.figure("db-scheduler", rates[1], "jobs/s");
      report.figure("Sluice, generated ids", rates[2], "jobs/s");
      report.atLeast("Against the better peer", rates[2] / bestPeer, 3, "times");
      report.figure("Sluice, random ids", rates[3], "jobs/s");
      report.atLeast("Against the better peer", rates[3] / bestPeer, 2, "times");
    }
  }

  private Round atItsBest(String name, List<Integer> sizes, Peer peer) throws IOException {
    Round best = () -> 0;
    double bestRate = 0;
    for (int size : sizes) {
      double rate = peer.jobsPerSecond(size);
      report.figure(name.formatted(size), rate, "jobs/s");
      if (rate > bestRate) {
        bestRate = rate;
        best = () -> peer.jobsPerSecond(size);
      }
    }
    return best;
  }

  /** The mean rate of each. */
  private static double[] inTurns(List<Round> rounds) throws IOException {
    double[] rates = new double[rounds.size()];
    for (int turn = 0; turn < TURNS; turn++) {
      for (int i = 0; i < rates.length; i++) {
        rates[i] += rounds.get(i).jobsPerSecond() / TURNS;
      }
    }
    return rates;
  }

  private double dbScheduler(int threads, Duration length) {
    try (DbSchedulerQueue queue = new DbSchedulerQueue(postgres, threads)) {
      queue.jobsPerSecond(Duration.ofSeconds(1));
      return queue.jobsPerSecond(length);
    }
  }
}
