package io.sluice.bench;

import io.sluice.model.Principal;
import io.sluice.testing.Fixtures;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * Throughput after ten million finished jobs, beside that on an empty store. The stored jobs have
 * random ids, which is the worse history for either kind of new one.
 *
 * <p>Arguments: {@code jobs} (10000000), and {@code round}, in seconds (2).
 */
public final class HistoryBenchmark {
  private static final int PROJECTS = 10;
  private static final int ROUNDS = 5;

  private HistoryBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException {
    Arguments arguments = new Arguments(args, "jobs", "round");
    int jobs = arguments.number("jobs", 10_000_000);
    Duration round = arguments.seconds("round", 2);
    Report report = new Report(HistoryBenchmark.class);
    String configuration = BenchServer.sharedPool(LeaseLoad.CLIENTS);
    try (BenchServer full = BenchServer.startIn(withHistory(jobs), configuration)) {
      for (LeaseLoad.Ids ids : LeaseLoad.Ids.values()) {
        try (BenchServer empty = BenchServer.start(configuration);
            LeaseLoad onEmpty = new LeaseLoad(empty.url(), PROJECTS, ids);
            LeaseLoad onFull = new LeaseLoad(full.url(), PROJECTS, ids)) {
          onEmpty.flatOut(LeaseLoad.WARM_UP);
          onFull.flatOut(LeaseLoad.WARM_UP);
          // In turns, so that the machine's drift falls on both.
          List<LeaseLoad.Result> before = new ArrayList<>();
          List<LeaseLoad.Result> after = new ArrayList<>();
          for (int i = 0; i < ROUNDS; i++) {
            before.add(onEmpty.flatOut(round));
            after.add(onFull.flatOut(round));
          }
          double usual = LeaseLoad.Result.of(before).jobsPerSecond();
          double later = LeaseLoad.Result.of(after).jobsPerSecond();
          report.figure("From an empty store, " + ids, usual, "jobs/s");
          report.figure(String.format(Locale.ROOT, "After %,d jobs", jobs), later, "jobs/s");
          report.atLeast("Kept", 100 * later / usual, 80, "%");
        }
      }
    }
  }

  private static Scratch withHistory(int jobs) throws IOException, SQLException {
    Scratch home = Scratch.create();
    SplittableRandom random = new SplittableRandom(1);
    StoredJobs.write(
        home.data(),
        jobs,
        System.currentTimeMillis(),
        (number, createdAt) ->
            new StoredJobs.Owner(
                Fixtures.key(
                    "p" + number % PROJECTS + "/" + new UUID(random.nextLong(), random.nextLong())),
                Principal.ANONYMOUS));
    return home;
  }
}
