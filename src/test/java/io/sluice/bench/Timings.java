package io.sluice.bench;

import java.util.Arrays;

/** Measured times, and their quantiles. */
final class Timings {
  private long[] nanos = new long[64];
  private int count;

  /** Something to time. */
  interface Work {
    void run() throws Exception;
  }

  /** Times the work that often. */
  static Timings of(int times, Work work) throws Exception {
    Timings timings = new Timings();
    for (int i = 0; i < times; i++) {
      timings.time(work);
    }
    return timings;
  }

  void time(Work work) throws Exception {
    long began = System.nanoTime();
    work.run();
    addSince(began);
  }

  void addSince(long nanoTime) {
    add(System.nanoTime() - nanoTime);
  }

  void add(long tookNanos) {
    if (count == nanos.length) {
      nanos = Arrays.copyOf(nanos, 2 * count);
    }
    nanos[count++] = tookNanos;
  }

  void addAll(Timings others) {
    Arrays.stream(others.nanos, 0, others.count).forEach(this::add);
  }

  int count() {
    return count;
  }

  double millisAt(double quantile) {
    if (count == 0) {
      throw new IllegalStateException("Nothing was timed");
    }
    Arrays.sort(nanos, 0, count);
    return nanos[(int) (quantile * (count - 1))] / 1e6;
  }

  double medianMillis() {
    return millisAt(0.5);
  }

  double worstMillis() {
    return millisAt(1);
  }
}
