package io.sluice.watch;

import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.watch.google.AdminCalls;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The queue timeouts, where they are configured or have been read. No default is assumed. */
final class Timeouts {
  private static final Duration INTERVAL = Duration.ofHours(1);
  private static final long FRESH_MS = INTERVAL.multipliedBy(3).toMillis();

  private record Reading(long at, Map<Priority, QueueTimeout> set) {}

  private final Agenda agenda;
  private final WatchSettings.Given given;
  private final @Nullable ProjectId billing;
  private final Map<RegionalProject, Chore> chores = new HashMap<>();
  private final Map<RegionalProject, Reading> readings = new HashMap<>();

  Timeouts(Agenda agenda, WatchSettings.Given given, @Nullable ProjectId billing) {
    this.agenda = agenda;
    this.given = given;
    this.billing = billing;
  }

  @Nullable QueueTimeout of(RegionalProject project, Priority priority) {
    Reading reading = readings.get(project);
    if (reading != null && agenda.now() - reading.at < FRESH_MS) {
      // The view lists only what has been set.
      return reading.set.getOrDefault(priority, QueueTimeout.DEFAULTS.get(priority));
    }
    return given.timeout(project.project(), project.location(), priority);
  }

  /** Each reading is billed, so this is asked only where a project has had jobs lately. */
  void readIfDue(RegionalProject project) {
    ProjectId payer = billing;
    if (payer == null) {
      return;
    }
    Chore chore = chores.computeIfAbsent(project, key -> newChore(project, payer));
    if (chore.isDue()) {
      Reading reading = new Reading(agenda.now(), new EnumMap<>(Priority.class));
      chore
          .begin()
          .list(
              AdminCalls.timeouts(project, payer),
              page -> page.items().forEach(one -> reading.set.put(one.priority(), one.value())))
          .then(() -> {
            readings.put(project, reading);
            chore.succeeded(reading.at + INTERVAL.toMillis());
          });
    }
  }

  private Chore newChore(RegionalProject project, ProjectId payer) {
    return new Chore(
        agenda,
        new Chore.Purpose(
            "read the queue timeouts of " + project,
            project.project(),
            "It takes bigquery.jobs.create on project %s and bigquery.config.get on project %s: grant roles/bigquery.jobUser on both."
                .formatted(payer, project.project())),
        new Chore.Backoff(Duration.ofMinutes(5), INTERVAL));
  }
}
