package io.sluice.client;

import java.time.Duration;

/** A moment on the monotonic clock. */
record Deadline(long nanoTime) {
  static Deadline in(Duration time) {
    return new Deadline(System.nanoTime() + time.toNanos());
  }

  boolean hasPassed() {
    return System.nanoTime() - nanoTime >= 0;
  }

  /** The time that is left, but no more than {@code most}. */
  Duration left(Duration most) {
    return Duration.ofNanos(Math.max(0, Math.min(nanoTime - System.nanoTime(), most.toNanos())));
  }
}
