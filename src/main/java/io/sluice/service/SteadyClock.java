package io.sluice.service;

/** The wall clock, except that it carries on when that is set back. Confined to one thread. */
public final class SteadyClock {
  private final TimeSource source;
  private long offset;

  public SteadyClock(TimeSource source, long notBefore) {
    this.source = source;
    offset = notBefore - source.monotonicMillis();
  }

  public long now() {
    // Wall clock first: a pause between the two readings must not look like a step forward.
    long wall = source.wallMillis();
    long monotonic = source.monotonicMillis();
    offset = Math.max(offset, wall - monotonic);
    return monotonic + offset;
  }
}
