package io.sluice.watch;

import io.sluice.model.PoolId;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import io.sluice.watch.google.AdminCalls;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;

/** Decides which projects are watched. */
final class ProjectDiscovery {
  private static final Duration INTERVAL = Duration.ofMinutes(5);

  private final WatchSettings settings;
  private final Agenda agenda;
  private final AdminProjects admins;
  private final Chore chore;
  private final Set<ProjectId> assigned = new TreeSet<>();
  private final Set<ReservationId> warnedOf = new HashSet<>();
  private Set<ProjectId> listed = Set.of();

  ProjectDiscovery(WatchSettings settings, Agenda agenda, AdminProjects admins) {
    this.settings = settings;
    this.agenda = agenda;
    this.admins = admins;
    this.chore =
        new Chore(
            agenda,
            new Chore.Purpose(
                "list projects",
                null,
                "Grant %s on the projects to be found.".formatted(Chore.VIEWER)),
            new Chore.Backoff(Duration.ofSeconds(10), INTERVAL));
  }

  void lookIfDue() {
    if (settings.discover() && chore.isDue()) {
      Set<ProjectId> found = new TreeSet<>();
      chore
          .begin()
          .list(AdminCalls.projects(), page -> found.addAll(page.items()))
          .then(() -> {
            listed = found;
            chore.succeeded(agenda.now() + INTERVAL.toMillis());
          });
    }
  }

  /** Without discovery, a pool that a folder or an organization uses may only seem complete. */
  void warnOfUnknownUsers(Collection<PoolId> inUse) {
    for (AdminCalls.Assigned assignment : admins.assignments()) {
      ReservationId pool = assignment.reservation();
      boolean inherited = !(assignment.assignee() instanceof ProjectId);
      if (!settings.discover() && inherited && inUse.contains(pool) && warnedOf.add(pool)) {
        agenda.tell(
            "Reservation %s is assigned to %s. Its counts and its observed limit are too low unless every project in there is watched: name them all, or pass --discover."
                .formatted(pool, assignment.assignee().path()));
      }
    }
  }

  boolean wasTried() {
    return !settings.discover() || chore.wasTried();
  }

  /** A project is dropped only on good evidence, never because a reading failed. */
  Set<ProjectId> projects() {
    if (settings.discover()) {
      if (admins.areAllKnown()) {
        assigned.clear();
      }
      for (AdminCalls.Assigned assignment : admins.assignments()) {
        // A project's number would be watched beside its id, and its jobs counted twice.
        if (assignment.assignee() instanceof ProjectId id && !id.id().matches("\\d+")) {
          assigned.add(id);
        }
      }
    }
    Set<ProjectId> projects = new LinkedHashSet<>(settings.projects());
    projects.addAll(assigned);
    projects.addAll(listed);
    return projects;
  }

  /** {@code projects.list} names any project in which the caller has some role. */
  boolean isOnlyListed(ProjectId project) {
    return !assigned.contains(project) && !settings.projects().contains(project);
  }
}
