package io.sluice.model;

/** A project's queue for one priority in one location, across its pools. */
public record QueueAllowance(int pending, int limit, QueueTimeout timeout) {
  public double fill() {
    return pending == 0 ? 0 : (double) pending / Math.max(limit, 1);
  }
}
