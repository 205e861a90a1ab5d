package io.sluice.stats;

import java.util.Arrays;
import java.util.List;

/** Durations counted in buckets. Those in a snapshot are copies that never change. */
public final class Distribution {
  /** Upper bounds in whole ticks, so that a duration on a bound is never rounded across it. */
  private static final class Scale {
    final double ticksPerSecond;
    final List<Double> seconds;
    final long[] ticks;

    Scale(double ticksPerSecond, double... seconds) {
      this.ticksPerSecond = ticksPerSecond;
      this.seconds = Arrays.stream(seconds).boxed().toList();
      this.ticks = Arrays.stream(seconds).mapToLong(s -> Math.round(s * ticksPerSecond)).toArray();
    }
  }

  private static final Scale JOB_MILLIS =
      new Scale(1e3, 0, 0.1, 1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 86400);
  private static final Scale COMMIT_NANOS =
      new Scale(1e9, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5);

  private final Scale scale;
  private final long[] counts;
  private long sum;

  private Distribution(Scale scale, long[] counts, long sum) {
    this.scale = scale;
    this.counts = counts;
    this.sum = sum;
  }

  private Distribution(Scale scale) {
    this(scale, new long[scale.ticks.length + 1], 0);
  }

  static Distribution ofJobMillis() {
    return new Distribution(JOB_MILLIS);
  }

  static Distribution ofCommitNanos() {
    return new Distribution(COMMIT_NANOS);
  }

  /** The buckets' inclusive upper bounds, in seconds. One more bucket follows, without a bound. */
  public List<Double> bounds() {
    return scale.seconds;
  }

  /** How many durations fell in that bucket and in no lower one. */
  public long countIn(int bucket) {
    return counts[bucket];
  }

  public long count() {
    long count = 0;
    for (long inBucket : counts) {
      count += inBucket;
    }
    return count;
  }

  public double sumSeconds() {
    return sum / scale.ticksPerSecond;
  }

  void add(long ticks) {
    int bucket = 0;
    while (bucket < scale.ticks.length && ticks > scale.ticks[bucket]) {
      bucket++;
    }
    counts[bucket]++;
    sum += ticks;
  }

  Distribution copy() {
    return new Distribution(scale, counts.clone(), sum);
  }
}
