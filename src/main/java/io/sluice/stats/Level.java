package io.sluice.stats;

import io.sluice.model.SlidingPeak;
import java.time.Duration;

/** A count of jobs, followed through every change, so that no sampling is needed. */
final class Level {
  private static final long PEAK_WINDOW_MS = Duration.ofMinutes(1).toMillis();

  private final SlidingPeak peak = new SlidingPeak(PEAK_WINDOW_MS);
  private int jobs;
  private long changedAt;
  private long jobMs;

  void add(int change, long now) {
    if (change != 0) {
      jobMs = jobMs(now);
      changedAt = now;
      jobs += change;
      peak.set(jobs, now);
    }
  }

  Snapshot.Occupancy read(long now) {
    return new Snapshot.Occupancy(peak.peak(now), jobMs(now));
  }

  private long jobMs(long now) {
    return jobMs + jobs * (now - changedAt);
  }
}
