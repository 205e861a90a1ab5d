package io.sluice.watch;

import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.stats.WatchedState;
import io.sluice.watch.google.AdminCalls;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Which projects are known to use each pool, and so how much of it is seen. */
final class PoolUsers {
  private final Map<ProjectId, WatchedProject> watched;
  private final AdminProjects admins;
  private final long now;
  private final Map<PoolId, Set<ProjectId>> users = new LinkedHashMap<>();

  /**
   * Works it out for one moment.
   *
   * @param known the watched projects, and those that were found but are closed to us
   */
  PoolUsers(
      Collection<WatchedProject> known,
      Map<ProjectId, WatchedProject> watched,
      AdminProjects admins,
      long now) {
    this.watched = watched;
    this.admins = admins;
    this.now = now;
    admins.terms().keySet().forEach(this::usersOf);
    known.forEach(project -> project.pools().forEach(pool -> usersOf(pool).add(project.id)));
    for (AdminCalls.Assigned assigned : admins.assignments()) {
      ReservationId pool = assigned.reservation();
      if (pool.isNone()) {
        continue;
      }
      if (assigned.assignee() instanceof ProjectId project) {
        usersOf(pool).add(project);
      } else {
        known.stream()
            .filter(project -> mayInherit(project, pool.location()))
            .forEach(project -> usersOf(pool).add(project.id));
      }
    }
  }

  Set<PoolId> pools() {
    return users.keySet();
  }

  /** Those that are watched, whether fresh or not. */
  List<WatchedProject> watchedIn(PoolId pool) {
    return of(pool).stream().map(watched::get).filter(Objects::nonNull).toList();
  }

  /** Whether projects use it, and none of them is watched. */
  boolean isUnwatched(PoolId pool) {
    return watchedIn(pool).isEmpty() && (!of(pool).isEmpty() || isInherited(pool));
  }

  WatchedState.Sight sight(PoolId pool) {
    List<WatchedProject> seen = watchedIn(pool);
    if (isUnwatched(pool) || !seen.stream().allMatch(one -> one.isFresh(pool.location(), now))) {
      return WatchedState.Sight.BLIND;
    }
    boolean usersAreKnown = !(pool instanceof ReservationId id) || admins.terms().containsKey(id);
    return usersAreKnown && seen.size() == of(pool).size()
        ? WatchedState.Sight.COMPLETE
        : WatchedState.Sight.PARTIAL;
  }

  private Set<ProjectId> of(PoolId pool) {
    return pool instanceof PoolId.OnDemand
        ? Set.of(pool.project())
        : users.getOrDefault(pool, Set.of());
  }

  private boolean isInherited(PoolId pool) {
    return admins.assignments().stream().anyMatch(one -> one.reservation().equals(pool));
  }

  /** Neither API says which projects a folder holds, so any may that is not seen elsewhere. */
  private boolean mayInherit(WatchedProject project, Location location) {
    return admins.ownAssignment(new RegionalProject(project.id, location)) == null
        && project.pools().stream()
            .noneMatch(pool -> pool instanceof ReservationId && pool.location().equals(location));
  }

  private Set<ProjectId> usersOf(PoolId pool) {
    return users.computeIfAbsent(pool, key -> new TreeSet<>());
  }
}
