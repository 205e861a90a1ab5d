package io.sluice.watch;

import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.watch.google.AdminCalls;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reservations and assignments of the admin projects. */
final class AdminProjects {
  private static final Duration INTERVAL = Duration.ofMinutes(1);
  private static final long FRESH_MS = Duration.ofMinutes(10).toMillis();

  private record Reading(
      long at, List<AdminCalls.Terms> reservations, List<AdminCalls.Assigned> assignments) {}

  private final Agenda agenda;
  private final Map<RegionalProject, Chore> chores = new LinkedHashMap<>();
  private final Map<RegionalProject, Reading> readings = new LinkedHashMap<>();
  private final Map<ReservationId, AdminCalls.Terms> terms = new LinkedHashMap<>();
  private final Map<RegionalProject, ReservationId> ownAssignments = new HashMap<>();

  AdminProjects(Agenda agenda) {
    this.agenda = agenda;
  }

  /** Reads that one too, from now on. */
  void include(RegionalProject admin) {
    chores.computeIfAbsent(
        admin,
        key ->
            new Chore(
                agenda,
                Chore.Purpose.needing(
                    "bigquery.reservations.list and bigquery.reservationAssignments.list",
                    Chore.VIEWER,
                    admin.project(),
                    "read the reservations of " + admin),
                new Chore.Backoff(Duration.ofSeconds(5), INTERVAL.multipliedBy(2))));
  }

  void readWhatIsDue() {
    chores.forEach((admin, chore) -> {
      if (chore.isDue()) {
        read(admin, chore);
      }
    });
    if (readings.values().removeIf(reading -> agenda.now() - reading.at >= FRESH_MS)) {
      index();
    }
  }

  boolean wereTried() {
    return chores.values().stream().allMatch(Chore::wasTried);
  }

  /** Whether every admin project has a fresh reading. */
  boolean areAllKnown() {
    return readings.size() == chores.size();
  }

  Map<ReservationId, AdminCalls.Terms> terms() {
    return terms;
  }

  List<AdminCalls.Assigned> assignments() {
    return readings.values().stream().flatMap(reading -> reading.assignments.stream()).toList();
  }

  /** What the project itself is assigned to, as opposed to its folder or its organization. */
  @Nullable ReservationId ownAssignment(RegionalProject project) {
    return ownAssignments.get(project);
  }

  private void read(RegionalProject admin, Chore chore) {
    Reading reading = new Reading(agenda.now(), new ArrayList<>(), new ArrayList<>());
    chore
        .begin()
        .list(AdminCalls.reservations(admin), page -> reading.reservations.addAll(page.items()))
        .list(AdminCalls.assignments(admin), page -> reading.assignments.addAll(page.items()))
        .then(() -> {
          readings.put(admin, reading);
          index();
          chore.succeeded(reading.at + INTERVAL.toMillis());
        });
  }

  private void index() {
    terms.clear();
    readings.values().forEach(read -> read.reservations.forEach(one -> terms.put(one.id(), one)));
    ownAssignments.clear();
    for (AdminCalls.Assigned assigned : assignments()) {
      if (assigned.general() && assigned.assignee() instanceof ProjectId project) {
        ReservationId reservation = assigned.reservation();
        ownAssignments.put(new RegionalProject(project, reservation.location()), reservation);
      }
    }
  }
}
