package io.sluice.watch;

import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.stats.Coverage;
import io.sluice.stats.Snapshot;
import io.sluice.stats.WatchStats;
import io.sluice.stats.WatchedState;
import io.sluice.watch.google.Transport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** All of the watch but its thread, its clock and HTTP. */
final class Watcher {
  private static final long REVIEW_MS = 1_000;

  private final WatchSettings settings;
  private final Agenda agenda;
  private final WatchStats stats;
  private final AdminProjects admins;
  private final Placements placements;
  private final ProjectDiscovery discovery;
  private final Survey.Sources sources;
  private final Map<ProjectId, WatchedProject> projects = new LinkedHashMap<>();
  private long reviewAt;
  private boolean polling;
  private boolean ready;

  Watcher(
      WatchSettings settings,
      WatchSettings.Given given,
      Transport transport,
      LongSupplier clock,
      Consumer<String> log) {
    this.settings = settings;
    agenda = new Agenda(transport, settings.maxRps(), clock, log);
    stats = new WatchStats(agenda.now());
    admins = new AdminProjects(agenda);
    placements = new Placements(agenda, admins);
    discovery = new ProjectDiscovery(settings, agenda, admins);
    Timeouts timeouts = new Timeouts(agenda, given, settings.billingProject());
    sources = new Survey.Sources(admins, timeouts, new ObservedLimits(), given.queueLimits());
    settings.knownLocations(given).forEach(this::readAdminProjectsIn);
    updateProjects();
  }

  /** Does what is due. To be called many times a second. */
  void advance() {
    admins.readWhatIsDue();
    discovery.lookIfDue();
    // Assignments come first, since they place the jobs that the first poll finds.
    if (!polling && admins.wereTried() && discovery.wasTried()) {
      polling = true;
      reviewAt = 0;
    }
    if (agenda.now() >= reviewAt) {
      reviewAt = agenda.now() + REVIEW_MS;
      review();
    }
    if (polling) {
      projects.values().forEach(WatchedProject::pollIfDue);
      ready = ready || projects.values().stream().allMatch(WatchedProject::wasTried);
    }
    agenda.calls.send();
  }

  /** Whether every project found at the start has been polled once, with or without success. */
  boolean isReady() {
    return ready;
  }

  Snapshot snapshot() {
    Map<ProjectId, WatchedProject> watched = watched();
    List<Coverage.Project> polls = new ArrayList<>();
    for (WatchedProject project : watched.values()) {
      polls.add(
          new Coverage.Project(project.id.id(), project.completeAt(), agenda.errorsOf(project.id)));
    }
    if (polls.isEmpty()) {
      // Having found no project is being blind, and the alert for that needs a series.
      polls.add(new Coverage.Project("", 0, Map.of()));
    }
    for (ProjectId other : agenda.projectsWithErrors()) {
      if (!watched.containsKey(other)) {
        polls.add(new Coverage.Project(other.id(), PoolStatus.UNKNOWN, agenda.errorsOf(other)));
      }
    }
    return stats.snapshot(survey(), polls);
  }

  /** Leaves out a pool that would look empty only because it cannot be seen. */
  List<WatchedPool> pools() {
    Survey survey = survey();
    List<WatchedPool> pools = new ArrayList<>();
    for (PoolStatus pool : survey.pools()) {
      WatchedState.Sight sight = survey.sight(pool.id());
      if (sight != WatchedState.Sight.BLIND || !pool.projects().isEmpty()) {
        pools.add(new WatchedPool(pool, sight == WatchedState.Sight.COMPLETE));
      }
    }
    return pools;
  }

  private void review() {
    updateProjects();
    Set<PoolId> inUse = new HashSet<>();
    for (WatchedProject project : projects.values()) {
      inUse.addAll(project.pools());
      for (PoolId pool : project.pools()) {
        readAdminProjectsIn(pool.location());
        if (pool instanceof ReservationId reservation) {
          admins.include(reservation.admin());
        }
        sources.timeouts().readIfDue(new RegionalProject(project.id, pool.location()));
      }
    }
    discovery.warnOfUnknownUsers(inUse);
    stats.tick(survey());
  }

  private void updateProjects() {
    Set<ProjectId> wanted = discovery.projects();
    // A project that has lost its assignment may still have jobs in the reservation.
    projects
        .values()
        .removeIf(project ->
            !wanted.contains(project.id)
                && (project.counts().isEmpty()
                    || agenda.now() - project.completeAt() >= WatchedProject.FRESH_MS));
    for (ProjectId id : wanted) {
      projects.computeIfAbsent(
          id, key -> new WatchedProject(id, settings, agenda, placements, stats));
    }
  }

  private void readAdminProjectsIn(Location location) {
    settings.adminProjects().forEach(admin -> admins.include(new RegionalProject(admin, location)));
  }

  /** A closed project that nobody asked for is tried again and again, but raises no alert. */
  private Map<ProjectId, WatchedProject> watched() {
    Map<ProjectId, WatchedProject> watched = new LinkedHashMap<>(projects);
    watched.values().removeIf(project -> project.isClosed() && discovery.isOnlyListed(project.id));
    return watched;
  }

  private Survey survey() {
    long now = agenda.now();
    Map<ProjectId, WatchedProject> watched = watched();
    return new Survey(
        sources, watched, new PoolUsers(projects.values(), watched, admins, now), now);
  }
}
