package io.sluice.watch;

import io.sluice.model.ProjectId;
import io.sluice.watch.google.AdminCalls;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;

/** Decides which projects are watched. */
final class Discovery {
  private static final Duration INTERVAL = Duration.ofMinutes(5);

  private final WatchSettings settings;
  private final Agenda agenda;
  private final AdminProjects admins;
  private final Chore chore;
  private final Set<ProjectId> assigned = new TreeSet<>();
  private Set<ProjectId> listed = Set.of();

  Discovery(WatchSettings settings, Agenda agenda, AdminProjects admins) {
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
          .begin(0)
          .list(AdminCalls.projects(), page -> found.addAll(page.items()))
          .then(
              () -> {
                listed = found;
                chore.succeeded(agenda.now() + INTERVAL.toMillis());
              });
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
