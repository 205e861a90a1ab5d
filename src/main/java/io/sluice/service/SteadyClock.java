package io.sluice.service;

import io.sluice.model.Job;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Sluice's time of day. It is the wall clock, except that it carries on when that is set back, and
 * is slow to follow it far forward: it can never return from there, and history that expired on the
 * way is gone.
 */
public final class SteadyClock implements TimeSource, InstantSource {
  // Enough for a wrong time zone, or a machine that slept through the night.
  private static final long FOLLOWED_AT_ONCE_MS = Duration.ofDays(1).toMillis();

  /** A larger step must first stand for a hundredth of its size. */
  private static final int DOUBT_DIVISOR = 100;

  private final TimeSource source;
  private long offset;
  private long skipped;
  private long doubtedSince = Job.NEVER;

  public SteadyClock(TimeSource source) {
    this.source = source;
    offset = source.wallMillis() - source.monotonicMillis();
  }

  public synchronized long now() {
    // Wall clock first: a pause between the two readings must not look like a step forward.
    long wall = source.wallMillis();
    long monotonic = source.monotonicMillis();
    long step = wall - monotonic - offset;
    if (step <= FOLLOWED_AT_ONCE_MS || hasStood(step, monotonic)) {
      doubtedSince = Job.NEVER;
      offset += Math.max(0, step);
      skipped += Math.max(0, step);
    }
    return monotonic + offset;
  }

  /** Goes forward to a time that was stored, if that is later. Returns the time. */
  synchronized long resumeAt(long stored) {
    offset += Math.max(0, stored - now());
    return now();
  }

  /** The time, and how far it has stepped forward in all. */
  record Reading(long now, long skipped) {}

  synchronized Reading read() {
    return new Reading(now(), skipped);
  }

  @Override
  public long wallMillis() {
    return now();
  }

  @Override
  public long monotonicMillis() {
    return source.monotonicMillis();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now());
  }

  private boolean hasStood(long step, long monotonic) {
    long patience = step / DOUBT_DIVISOR;
    if (doubtedSince == Job.NEVER) {
      doubtedSince = monotonic;
      System.getLogger(SteadyClock.class.getName())
          .log(
              System.Logger.Level.WARNING,
              ("The machine's clock has jumped %s hours ahead. Sluice will follow it in %s minutes,"
                      + " or at a restart. If the clock is wrong, correct it before then.")
                  .formatted(
                      Duration.ofMillis(step).toHours(), Duration.ofMillis(patience).toMinutes()));
    }
    return monotonic - doubtedSince >= patience;
  }
}
