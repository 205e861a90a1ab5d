package io.sluice.testing;

import io.sluice.service.TimeSource;
import java.time.Duration;
import java.time.Instant;

/** Clocks that move only when a test says so. */
public final class ManualTime implements TimeSource {
  public static final long START = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

  private long wall;
  private long monotonic;

  public ManualTime() {
    this(START);
  }

  public ManualTime(long wall) {
    this.wall = wall;
  }

  public synchronized void advance(Duration by) {
    wall += by.toMillis();
    monotonic += by.toMillis();
  }

  /** Sets the time of day forward or back, as an administrator or a time server would. */
  public synchronized void stepWallClock(Duration by) {
    wall += by.toMillis();
  }

  @Override
  public synchronized long wallMillis() {
    return wall;
  }

  @Override
  public synchronized long monotonicMillis() {
    return monotonic;
  }
}
