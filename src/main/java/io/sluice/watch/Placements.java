package io.sluice.watch;

import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.watch.google.AdminCalls;
import io.sluice.watch.google.ListedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the pool of a job. A pending one may name none, although it waits in a reservation. */
final class Placements {
  /**
   * Where a job is shown.
   *
   * @param isGuess nothing has told its pool yet, so it is shown as on demand
   */
  record Place(PoolId pool, boolean isGuess) {}

  /** Google allows a user ten searches a minute in each region. */
  private static final long SEARCH_GAP_MS = Duration.ofSeconds(8).toMillis();

  private static final Duration SEARCH_INTERVAL = Duration.ofMinutes(10);

  private final Agenda agenda;
  private final AdminProjects admins;
  private final Map<RegionalProject, Chore> searches = new HashMap<>();
  private final Map<Location, Long> nextSearchAt = new HashMap<>();

  /** Where a project's jobs go, by the latest search or by its latest job to say so. */
  private final Map<RegionalProject, PoolId> lastKnown = new HashMap<>();

  Placements(Agenda agenda, AdminProjects admins) {
    this.agenda = agenda;
    this.admins = admins;
  }

  /** Scripts and cached results name no reservation wherever they run, so they teach nothing. */
  void learnFrom(ProjectId project, ListedJob job) {
    boolean tells = job.pool() != null || !(job.isDone() || job.mayBeScript());
    if (job.hasStarted() && !job.isScript() && tells) {
      lastKnown.put(new RegionalProject(project, job.key().location()), place(project, job).pool());
    }
  }

  Place place(ProjectId project, ListedJob job) {
    RegionalProject where = new RegionalProject(project, job.key().location());
    PoolId known = knownPool(where, job);
    return known == null ? new Place(poolOf(where, null), true) : new Place(known, false);
  }

  private @Nullable PoolId knownPool(RegionalProject where, ListedJob job) {
    PoolId named = job.pool();
    if (named != null) {
      return named;
    }
    if (job.hasStarted()) {
      return poolOf(where, null);
    }
    ReservationId assigned = admins.ownAssignment(where);
    if (assigned != null) {
      return poolOf(where, assigned);
    }
    search(where);
    return lastKnown.get(where);
  }

  private void search(RegionalProject project) {
    if (agenda.now() < nextSearchAt.getOrDefault(project.location(), 0L)) {
      return;
    }
    Chore chore = searches.computeIfAbsent(project, this::newSearch);
    if (chore.isDue()) {
      nextSearchAt.put(project.location(), agenda.now() + SEARCH_GAP_MS);
      List<AdminCalls.Assigned> found = new ArrayList<>();
      chore
          .begin()
          .list(AdminCalls.searchAssignments(project), page -> found.addAll(page.items()))
          .then(() -> {
            found.removeIf(assigned -> !assigned.general());
            ReservationId nearest = found.isEmpty() ? null : found.get(0).reservation();
            lastKnown.put(project, poolOf(project, nearest));
            chore.succeeded(agenda.now() + SEARCH_INTERVAL.toMillis());
          });
    }
  }

  private Chore newSearch(RegionalProject project) {
    return new Chore(
        agenda,
        Chore.Purpose.needing(
            "bigquery.reservationAssignments.search",
            Chore.VIEWER,
            project.project(),
            "find the reservation of " + project),
        new Chore.Backoff(Duration.ofMinutes(1), SEARCH_INTERVAL));
  }

  private static PoolId poolOf(RegionalProject project, @Nullable ReservationId reservation) {
    return reservation == null || reservation.isNone()
        ? new PoolId.OnDemand(project.project(), project.location())
        : reservation;
  }
}
