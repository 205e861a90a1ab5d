package io.sluice.store;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reservations, assignments and options, kept as a log of who changed what and when. */
final class CatalogLog {
  private static final String RESERVATIONS = "reservation_changes";
  private static final String ASSIGNMENTS = "assignment_changes";
  private static final String TIMEOUTS = "timeout_changes";

  private interface ChangeReader {
    Event.AdminEvent read(long at, Principal by, Event.Action action, ResultSet row)
        throws SQLException;
  }

  private final Session session;

  CatalogLog(Session session) {
    this.session = session;
  }

  void write(Event.AdminEvent event, Stamp stamp) throws SQLException {
    switch (event) {
      case Event.ReservationChanged change -> {
        Reservation reservation = change.reservation();
        ReservationSettings settings = reservation.settings();
        append(
            RESERVATIONS,
            stamp,
            event,
            change.action(),
            reservation.id().label(),
            reservation.generation(),
            reservation.createdAt(),
            settings.slotCapacity(),
            settings.autoscaleMaxSlots(),
            settings.targetJobConcurrency(),
            settings.ignoreIdleSlots(),
            settings.edition(),
            Columns.of(settings.labels()));
      }
      case Event.AssignmentChanged change -> {
        Assignment assignment = change.assignment();
        append(
            ASSIGNMENTS,
            stamp,
            event,
            change.action(),
            assignment.id().toString(),
            assignment.id().reservation().label(),
            assignment.id().name(),
            assignment.assignee().path(),
            assignment.jobType());
      }
      case Event.QueueTimeoutChanged change -> {
        TimeoutOption option = change.option();
        QueueTimeout timeout = change.timeout();
        append(
            TIMEOUTS,
            stamp,
            event,
            timeout == null ? Event.Action.DELETE : Event.Action.UPDATE,
            option.resource().path() + " " + option.location() + " " + option.priority(),
            option.resource().path(),
            option.location().name(),
            option.priority(),
            timeout == null ? null : timeout.millis());
      }
    }
  }

  private void append(
      String table,
      Stamp stamp,
      Event.AdminEvent event,
      Event.Action action,
      String subject,
      @Nullable Object... columns)
      throws SQLException {
    session.update(
        "UPDATE %s SET superseded_at = ? WHERE subject = ? AND superseded_at IS NULL"
            .formatted(table),
        event.at(),
        subject);
    Long supersededAt = action == Event.Action.DELETE ? event.at() : null;
    Object[] values =
        Stream.concat(
                Stream.of(
                    stamp.nextPosition(),
                    event.at(),
                    event.by().name(),
                    action,
                    supersededAt,
                    subject),
                Stream.of(columns))
            .toArray();
    session.update(
        "INSERT INTO %s VALUES (?%s)".formatted(table, ", ?".repeat(values.length - 1)), values);
  }

  List<Event.AdminEvent> inForce() throws SQLException {
    List<Event.AdminEvent> events = new ArrayList<>();
    read(RESERVATIONS, CatalogLog::reservation, events);
    read(ASSIGNMENTS, CatalogLog::assignment, events);
    read(TIMEOUTS, (at, by, action, row) -> timeout(at, by, row), events);
    return events;
  }

  /** Every retained change to reservations and assignments, oldest first, and the options now. */
  List<Event.AdminEvent> history() throws SQLException {
    List<Event.AdminEvent> events = new ArrayList<>();
    readChanges(RESERVATIONS, CatalogLog::reservation, events);
    readChanges(ASSIGNMENTS, CatalogLog::assignment, events);
    read(TIMEOUTS, (at, by, action, row) -> timeout(at, by, row), events);
    return events;
  }

  /** Differs after any change, and after any is pruned. */
  List<Long> version() throws SQLException {
    List<Long> version = new ArrayList<>();
    for (String table : List.of(RESERVATIONS, ASSIGNMENTS, TIMEOUTS, "slot_changes")) {
      version.add(session.number("SELECT max(position) FROM " + table));
      version.add(session.number("SELECT count(*) FROM " + table));
    }
    return version;
  }

  /**
   * Deletes what was superseded before the cutoff, so the state at the cutoff can still be told.
   */
  int prune(long cutoff, int most) throws SQLException {
    int deleted = 0;
    for (String table : List.of(RESERVATIONS, ASSIGNMENTS, TIMEOUTS)) {
      deleted +=
          session.update(
              ("DELETE FROM %1$s WHERE position IN (SELECT position FROM %1$s"
                      + " WHERE superseded_at < ? ORDER BY superseded_at LIMIT ?)")
                  .formatted(table),
              cutoff,
              most);
    }
    return deleted;
  }

  private void read(String table, ChangeReader reader, List<Event.AdminEvent> into)
      throws SQLException {
    session.query(
        "SELECT * FROM %s WHERE superseded_at IS NULL ORDER BY subject".formatted(table),
        row -> into.add(change(reader, Event.Action.CREATE, row)));
  }

  private void readChanges(String table, ChangeReader reader, List<Event.AdminEvent> into)
      throws SQLException {
    session.query(
        "SELECT * FROM %s ORDER BY position".formatted(table),
        row -> into.add(change(reader, Event.Action.valueOf(row.getString("action")), row)));
  }

  private static Event.AdminEvent change(ChangeReader reader, Event.Action action, ResultSet row)
      throws SQLException {
    return reader.read(
        row.getLong("changed_at"), new Principal(row.getString("changed_by")), action, row);
  }

  private static Event.AdminEvent reservation(
      long at, Principal by, Event.Action action, ResultSet row) throws SQLException {
    ReservationSettings settings =
        new ReservationSettings(
            row.getLong("slot_capacity"),
            row.getLong("autoscale_max_slots"),
            row.getLong("target_job_concurrency"),
            row.getBoolean("ignore_idle_slots"),
            Edition.valueOf(row.getString("edition")),
            Columns.labels(row.getString("labels")));
    ReservationId id = ReservationId.parse(row.getString("subject"));
    Reservation reservation =
        new Reservation(id, row.getLong("generation"), settings, row.getLong("created_at"), at);
    return new Event.ReservationChanged(at, by, action, reservation);
  }

  private static Event.AdminEvent assignment(
      long at, Principal by, Event.Action action, ResultSet row) throws SQLException {
    Assignment assignment =
        new Assignment(
            new AssignmentId(
                ReservationId.parse(row.getString("reservation")), row.getString("name")),
            Resource.parse(row.getString("assignee")),
            Assignment.JobType.valueOf(row.getString("job_type")));
    return new Event.AssignmentChanged(at, by, action, assignment);
  }

  private static Event.AdminEvent timeout(long at, Principal by, ResultSet row)
      throws SQLException {
    TimeoutOption option =
        new TimeoutOption(
            Resource.parse(row.getString("resource")),
            new Location(row.getString("location")),
            Priority.valueOf(row.getString("priority")));
    return new Event.QueueTimeoutChanged(
        at, by, option, new QueueTimeout(row.getLong("timeout_ms")));
  }
}
