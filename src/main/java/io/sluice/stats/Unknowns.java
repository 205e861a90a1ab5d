package io.sluice.stats;

import static io.sluice.model.PoolStatus.UNKNOWN;

import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.model.WaitReason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Marks what a watch cannot know, so that it is left out instead of being shown as 0. */
final class Unknowns {
  private final WatchedState state;

  Unknowns(WatchedState state) {
    this.state = state;
  }

  Snapshot leftOutOf(Census census, long startedAt, List<Coverage.Project> polls) {
    Map<PoolId, Boolean> complete = new LinkedHashMap<>();
    List<Snapshot.Pool> pools = new ArrayList<>();
    for (Snapshot.Pool pool : census.pools(0)) {
      PoolId id =
          pool.type() == Snapshot.PoolType.RESERVATION
              ? ReservationId.parse(pool.name())
              : new PoolId.OnDemand(new ProjectId(pool.name()), new Location(pool.region()));
      WatchedState.Sight sight = state.sight(id);
      complete.put(id, sight == WatchedState.Sight.COMPLETE);
      pools.add(pool(pool, id, sight));
    }
    state.unwatchedPools().forEach(id -> complete.put(id, false));
    List<Coverage.Pool> coverage = new ArrayList<>();
    complete.forEach((id, is) -> coverage.add(new Coverage.Pool(id, is)));
    return new Snapshot(
        state.now(),
        new Snapshot.Instance(startedAt, false),
        startedAt,
        UNKNOWN,
        pools,
        census.projects().stream()
            .filter(project -> isFresh(project.name(), new Location(project.region())))
            .map(Unknowns::project)
            .toList(),
        census.regions(),
        new Snapshot.Backend(UNKNOWN, UNKNOWN, UNKNOWN),
        Distribution.ofCommitNanos(),
        new Coverage(polls, coverage));
  }

  private Snapshot.Pool pool(Snapshot.Pool pool, PoolId id, WatchedState.Sight sight) {
    Set<WaitReason> observable =
        sight == WatchedState.Sight.COMPLETE
            ? Set.of(WaitReason.THRESHOLD, WaitReason.TARGET)
            : Set.of();
    return new Snapshot.Pool(
        pool.region(),
        pool.type(),
        pool.name(),
        pool.since(),
        pool.capacity(),
        UNKNOWN,
        UNKNOWN,
        pool.queueingMs().knownOnlyFor(observable),
        PerPriority.of(p -> lane(pool.lanes().get(p), sight == WatchedState.Sight.BLIND)),
        pool.shares().stream()
            .filter(share -> isFresh(share.project(), id.location()))
            .map(share -> new Snapshot.Share(share.project(), share.load(), UNKNOWN))
            .toList());
  }

  private static Snapshot.Lane lane(Snapshot.Lane lane, boolean blind) {
    return new Snapshot.Lane(
        blind ? atLeast(lane.load()) : lane.load(),
        blind ? atLeast(lane.running()) : lane.running(),
        blind ? atLeast(lane.pending()) : lane.pending(),
        lane.submitted(),
        lane.rejected().knownOnlyFor(Set.of()),
        lane.dropped(),
        lane.finished(),
        lane.startedWaits(),
        lane.droppedWaits(),
        lane.runs());
  }

  /** The jobs that are still seen are a lower bound, which can raise an alert. A 0 says nothing. */
  private static PoolStatus.Load atLeast(PoolStatus.Load load) {
    int running = load.running() == 0 ? UNKNOWN : load.running();
    return load.pending() == 0
        ? new PoolStatus.Load(running, UNKNOWN, UNKNOWN, Double.NaN, Double.NaN)
        : new PoolStatus.Load(
            running, load.pending(), load.oldestWaitMs(), load.timeoutUsed(), load.queueFill());
  }

  private static Snapshot.Occupancy atLeast(Snapshot.Occupancy count) {
    return count.peak() == 0 ? new Snapshot.Occupancy(UNKNOWN, count.jobMs()) : count;
  }

  private static Snapshot.Project project(Snapshot.Project project) {
    return new Snapshot.Project(
        project.region(),
        project.name(),
        project.since(),
        project.fill(),
        project.rejected().knownOnlyFor(Set.of()),
        project.allowance());
  }

  private boolean isFresh(String project, Location location) {
    return state.isFresh(new RegionalProject(new ProjectId(project), location));
  }
}
