package io.sluice.client;

import java.time.Duration;

/**
 * How often a holder speaks and how long it bears silence, given its lease's time to live.
 *
 * @param poll the length of one long poll, and so the age of the position shown
 * @param renewal the pause between renewals, and so the delay before a cancellation is noticed
 * @param patience how long an answer may take. A frozen server must not use up the time in which
 *     its successor could be asked.
 * @param grace from SIGTERM to SIGKILL
 * @param trust how long the command may go on after a renewal. The grace ends before the lease
 *     does, so the command is gone by the time that its place can be given away.
 */
record Pace(Duration poll, Duration renewal, Duration patience, Duration grace, Duration trust) {
  /** How often a blocked thread looks for a signal or a lost lease. */
  static final Duration TICK = Duration.ofMillis(50);

  /** The pause before a failed call is repeated. */
  static final Duration RETRY = Duration.ofMillis(250);

  static Pace of(Duration ttl) {
    Duration grace = shorter(Duration.ofSeconds(10), ttl.dividedBy(4));
    return new Pace(
        shorter(Duration.ofSeconds(3), ttl.dividedBy(8)),
        shorter(Duration.ofSeconds(1), ttl.dividedBy(8)),
        shorter(Duration.ofSeconds(10), ttl.dividedBy(4)),
        grace,
        ttl.minus(grace).minus(TICK.multipliedBy(2)));
  }

  private static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }
}
