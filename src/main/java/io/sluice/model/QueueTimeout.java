package io.sluice.model;

import java.time.Duration;

/** How long a job may wait. -1 turns queueing off: a job starts at once or is refused. */
public record QueueTimeout(long millis) {
  private static final long LONGEST = Duration.ofDays(2).toMillis();

  public static final QueueTimeout NO_QUEUEING = new QueueTimeout(-1);
  public static final PerPriority<QueueTimeout> DEFAULTS =
      new PerPriority<>(
          new QueueTimeout(Duration.ofHours(6).toMillis()),
          new QueueTimeout(Duration.ofDays(1).toMillis()));

  public QueueTimeout {
    if (millis != -1 && (millis < 1 || millis > LONGEST)) {
      throw Refusal.invalid(
          "Invalid queue timeout %s: it must be between 1 and %s ms (48 hours), or -1 for no queueing."
              .formatted(millis, LONGEST));
    }
  }

  public boolean allowsQueueing() {
    return millis > 0;
  }
}
