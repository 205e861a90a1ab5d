package io.sluice.service;

import io.sluice.model.Event;
import io.sluice.model.JobRequest;
import io.sluice.model.Refusal;
import java.util.Locale;

/**
 * The refusals that the service words itself. None says "limit": Google's Java client retries when
 * a message has "exceed", "rate" and "limit" in that order, and a project's id may supply the
 * second.
 */
final class Refusals {
  private Refusals() {}

  static Refusal starting() {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE,
        "The service is starting, or has no leader at the moment. Try again shortly.");
  }

  static Refusal historyUnreadable() {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE, "The job history cannot be read. Try again shortly.");
  }

  static Refusal stopping() {
    return new Refusal(Refusal.Kind.UNAVAILABLE, "The service is stopping. Try again shortly.");
  }

  static Refusal overloaded() {
    return new Refusal(
        Refusal.Kind.UNAVAILABLE, "The service has too many requests waiting. Try again shortly.");
  }

  static Refusal of(Event.JobRejected rejected, int queueLimit) {
    JobRequest request = rejected.request();
    String priority = request.priority().name().toLowerCase(Locale.ROOT);
    return switch (rejected.reason()) {
      case QUEUE_FULL ->
          new Refusal(
              Refusal.Kind.QUEUE_FULL,
              ("Quota exceeded: Your project_and_region exceeded quota for max number of jobs that"
                      + " can be queued per project. Project %s may queue %s %s jobs in %s.")
                  .formatted(request.key().project(), queueLimit, priority, request.location()));
      case ADMISSION_DENIED ->
          new Refusal(
              Refusal.Kind.ADMISSION_DENIED,
              ("ADMISSION_DENIED: pool %s cannot start the job now, and queueing is off for project"
                      + " %s (default_%s_query_queue_timeout_ms is -1).")
                  .formatted(rejected.pool().label(), request.key().project(), priority));
    };
  }
}
