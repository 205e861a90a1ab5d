package io.sluice.model;

import java.util.ArrayDeque;

/** The highest value that a count has had in a sliding window. Reading it resets nothing. */
public final class SlidingPeak {
  private record Past(int value, long forgottenAt) {}

  private final long windowMs;
  // Values that the count has fallen from, highest and oldest first, all above the current one.
  private final ArrayDeque<Past> past = new ArrayDeque<>(1);
  private int current;

  public SlidingPeak(long windowMs) {
    this.windowMs = windowMs;
  }

  public void set(int value, long now) {
    forget(now);
    if (value < current && (past.isEmpty() || past.getLast().forgottenAt < now + windowMs)) {
      past.addLast(new Past(current, now + windowMs));
    }
    while (!past.isEmpty() && past.getLast().value <= value) {
      past.removeLast();
    }
    current = value;
  }

  public int peak(long now) {
    forget(now);
    return past.isEmpty() ? current : past.getFirst().value;
  }

  /** When the peak will fall if the count stays as it is. */
  public long nextFall(long now) {
    forget(now);
    return past.isEmpty() ? Job.NEVER : past.getFirst().forgottenAt;
  }

  private void forget(long now) {
    while (!past.isEmpty() && past.getFirst().forgottenAt <= now) {
      past.removeFirst();
    }
  }
}
