package io.sluice.model;

import org.jspecify.annotations.Nullable;

/** A project's queue for one priority in one location, across its pools. */
public record QueueAllowance(int pending, int limit, QueueTimeout timeout) {
  public double fill() {
    return fill(pending, limit);
  }

  public static double fill(int pending, int limit) {
    return (double) pending / Math.max(limit, 1);
  }

  /** Why one more job may not wait; null if it may. */
  public Event.@Nullable RejectReason rejection() {
    if (!timeout.allowsQueueing()) {
      return Event.RejectReason.ADMISSION_DENIED;
    }
    return pending >= limit ? Event.RejectReason.QUEUE_FULL : null;
  }
}
