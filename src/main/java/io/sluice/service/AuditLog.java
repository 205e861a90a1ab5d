package io.sluice.service;

import io.sluice.model.Assignment;
import io.sluice.model.Event;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationSettings;
import io.sluice.model.TimeoutOption;
import java.util.List;
import java.util.Locale;

/** Logs who changed the catalogue, one line for each change that has been committed. */
final class AuditLog {
  private static final System.Logger LOG = System.getLogger("io.sluice.audit");

  private AuditLog() {}

  static void committed(List<Event> events) {
    for (Event event : events) {
      if (event instanceof Event.AdminEvent change) {
        LOG.log(System.Logger.Level.INFO, () -> change.by().name() + " " + describe(change));
      }
    }
  }

  private static String describe(Event.AdminEvent event) {
    return switch (event) {
      case Event.ReservationChanged change -> {
        Reservation reservation = change.reservation();
        yield "%s reservation %s (%s)"
            .formatted(
                verb(change.action()), reservation.id().label(), describe(reservation.settings()));
      }
      case Event.AssignmentChanged change -> {
        Assignment assignment = change.assignment();
        yield "%s assignment %s (assignee=%s job_type=%s)"
            .formatted(
                verb(change.action()),
                assignment.id(),
                assignment.assignee().path(),
                assignment.jobType());
      }
      case Event.QueueTimeoutChanged change -> {
        TimeoutOption option = change.option();
        yield "set default_%s_query_queue_timeout_ms of %s in %s to %s"
            .formatted(
                option.priority().name().toLowerCase(Locale.ROOT),
                option.resource().path(),
                option.location(),
                change.timeout() == null ? "NULL" : change.timeout().millis());
      }
    };
  }

  private static String describe(ReservationSettings settings) {
    return "slot_capacity=%s autoscale_max_slots=%s target_job_concurrency=%s ignore_idle_slots=%s edition=%s"
        .formatted(
            settings.slotCapacity(),
            settings.autoscaleMaxSlots(),
            settings.targetJobConcurrency(),
            settings.ignoreIdleSlots(),
            settings.edition());
  }

  private static String verb(Event.Action action) {
    return action.name().toLowerCase(Locale.ROOT) + "d";
  }
}
