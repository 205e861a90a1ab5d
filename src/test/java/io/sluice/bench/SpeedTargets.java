package io.sluice.bench;

import java.util.List;

/** Runs every benchmark that has a target, one after the other, and says how long each took. */
public final class SpeedTargets {
  private interface Benchmark {
    void run(String[] arguments) throws Exception;
  }

  private SpeedTargets() {}

  public static void main(String[] arguments) throws Exception {
    for (Benchmark benchmark :
        List.<Benchmark>of(
            StartBenchmark::main,
            FairnessBenchmark::main,
            PgBouncerBenchmark::main,
            PollBenchmark::main,
            BacklogBenchmark::main,
            ReadBenchmark::main,
            PeerBenchmark::main,
            HttpBenchmark::main,
            HistoryBenchmark::main)) {
      long began = System.nanoTime();
      benchmark.run(arguments);
      System.out.printf("%nThat took %.0f s.%n", (System.nanoTime() - began) / 1e9);
    }
  }
}
