package io.sluice.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A project's queue for one priority in one location, across its pools.
 *
 * @param knownTimeout null where a watch has not been told it
 */
public record QueueAllowance(int pending, int limit, @Nullable QueueTimeout knownTimeout) {
  /** For the engine, which always knows it. */
  public QueueTimeout timeout() {
    return Objects.requireNonNull(knownTimeout);
  }

  public double fill() {
    return fill(pending, limit);
  }

  public static double fill(int pending, int limit) {
    return (double) pending / Math.max(limit, 1);
  }

  /** Why one more job may not wait; null if it may. */
  public Event.@Nullable RejectReason rejection() {
    if (!timeout().allowsQueueing()) {
      return Event.RejectReason.ADMISSION_DENIED;
    }
    return pending >= limit ? Event.RejectReason.QUEUE_FULL : null;
  }
}
