package io.sluice.stats;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The statistics of queues that are polled. They are kept as the engine's are, but are told of
 * things late and out of order. Confined to one thread; it reads no clock.
 */
public final class WatchStats {
  private static final StatsSettings NEVER_FOLD = new StatsSettings(1_000_000, 1_000_000);

  /** A project's jobs of one priority in one pool. */
  public record Line(ProjectId project, PoolId pool, Priority priority) {}

  /** Takes what has happened to a job. */
  public static final class Tally {
    private final LaneCounters counters;

    private Tally(LaneCounters counters) {
      this.counters = counters;
    }

    public void submitted() {
      counters.accepted();
    }

    public void started(long waitMs) {
      counters.started(waitMs);
    }

    public void dropped(EndReason reason, long waitMs) {
      counters.dropped(reason, waitMs);
    }

    public void finished(EndReason reason, long runMs) {
      counters.finished(reason, runMs);
    }

    public void spent(long runningMs, long pendingMs) {
      counters.running.credit(runningMs);
      counters.pending.credit(pendingMs);
    }
  }

  private final long startedAt;
  private final Roster roster = new Roster(NEVER_FOLD);
  private Map<Line, PoolStatus.Load> loads = Map.of();
  private Set<PoolId> pools = Set.of();

  public WatchStats(long startedAt) {
    this.startedAt = startedAt;
  }

  public Tally tally(Line line, long now) {
    return new Tally(add(line, 0, 0, now));
  }

  /** The periodic pass: follows the counts and the limits, and forgets stale series. */
  public void tick(WatchedState state) {
    follow(state);
    roster.review(state);
  }

  public Snapshot snapshot(WatchedState state, List<Coverage.Project> polls) {
    follow(state);
    return new Unknowns(state).leftOutOf(new Census(roster, state), startedAt, polls);
  }

  private void follow(WatchedState state) {
    long now = state.now();
    Map<Line, PoolStatus.Load> next = new HashMap<>();
    for (PoolStatus pool : state.pools()) {
      for (PoolStatus.ProjectShare share : pool.projects()) {
        for (Priority priority : Priority.values()) {
          next.put(new Line(share.project(), pool.id(), priority), share.load().get(priority));
        }
      }
    }
    // All that was leaves before all that is comes, so no peak is a mixture of the two.
    loads.forEach((line, load) -> add(line, -load.running(), -load.pending(), now));
    next.forEach((line, load) -> add(line, load.running(), load.pending(), now));
    loads = next;
    followPools(state.pools(), now);
  }

  private void followPools(List<PoolStatus> statuses, long now) {
    Set<PoolId> next = statuses.stream().map(PoolStatus::id).collect(Collectors.toSet());
    for (PoolId id : pools) {
      TrackedPool pool = roster.find(id);
      if (pool != null && !next.contains(id)) {
        pool.become(id instanceof ReservationId ? null : new Placement(id, 0), now);
      }
    }
    for (PoolStatus status : statuses) {
      Placement placement = new Placement(status.id(), 0);
      if (status.id() instanceof ReservationId id && !pools.contains(id)) {
        roster.reservation(id, now).become(placement, now);
      }
      TrackedPool pool = roster.find(status.id());
      if (pool != null) {
        pool.waitReasonsChanged(new Event.WaitReasonsChanged(now, placement, status.waitReasons()));
      }
    }
    pools = next;
  }

  private LaneCounters add(Line line, int running, int pending, long now) {
    TrackedProject.Stay stay = roster.stay(line.project, line.pool, now);
    stay.add(line.priority, running, pending, now);
    return stay.counters(line.priority);
  }
}
