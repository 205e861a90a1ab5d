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
  private long creditedMs;
  private boolean polled;

  void add(int change, long now) {
    if (change != 0) {
      jobMs = jobMs(now);
      changedAt = now;
      jobs += change;
      peak.set(jobs, now);
    }
  }

  /** A polled count misses what happens between polls, so it is told the time that jobs spent. */
  void credit(long ms) {
    polled = true;
    creditedMs += ms;
  }

  Snapshot.Occupancy read(long now) {
    return new Snapshot.Occupancy(peak.peak(now), polled ? creditedMs : jobMs(now));
  }

  private long jobMs(long now) {
    return jobMs + jobs * (now - changedAt);
  }
}
