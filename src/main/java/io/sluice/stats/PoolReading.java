package io.sluice.stats;

import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.PoolStatus.Load;
import io.sluice.model.QueueState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One series of pools, while a snapshot gathers the present state of its members. */
final class PoolReading {
  private static final PerPriority<Load> IDLE = new PerPriority<>(Load.NONE, Load.NONE);

  private final PoolSeries series;
  private final @Nullable PoolId id;
  private final Map<String, Snapshot.Share> shares = new LinkedHashMap<>();
  private PerPriority<Load> load = IDLE;
  private long allocatedSlots;
  private @Nullable PoolStatus limiting;

  /** Without an id, these are folded pools. */
  PoolReading(PoolSeries series, @Nullable PoolId id) {
    this.series = series;
    this.id = id;
  }

  void add(PoolStatus status) {
    load = sum(load, status.load());
    allocatedSlots += status.slots().allocated();
    // A deleted and a new reservation of one name share their series, with the new one's limits.
    if (limiting == null || !status.deleted()) {
      limiting = status;
    }
  }

  void add(String project, PoolStatus.ProjectShare share) {
    shares.merge(
        project,
        new Snapshot.Share(project, share.load(), share.fairShareSlots()),
        (a, b) ->
            new Snapshot.Share(
                project, sum(a.load(), b.load()), a.fairShareSlots() + b.fairShareSlots()));
  }

  /** Shows the project at zero if it has no jobs here. */
  void keep(String project) {
    shares.computeIfAbsent(project, name -> new Snapshot.Share(name, IDLE, 0));
  }

  Snapshot.Pool finish(QueueState state, long slotsPerJob) {
    long now = state.now();
    if (shares.containsKey(Snapshot.OTHER)) {
      series.showsFoldedUntil = now + Series.LINGER_MS;
    } else if (now < series.showsFoldedUntil) {
      keep(Snapshot.OTHER);
    }
    PerPriority<Snapshot.Lane> lanes =
        PerPriority.of(priority -> series.lanes.get(priority).read(load.get(priority), now));
    double runningMs = lanes.interactive().running().jobMs() + lanes.batch().running().jobMs();
    return new Snapshot.Pool(
        series.region,
        id == null ? Snapshot.PoolType.ON_DEMAND : Snapshot.PoolType.of(id),
        series.name,
        series.since,
        capacity(state),
        allocatedSlots,
        runningMs * slotsPerJob,
        series.queueingMs(now),
        lanes,
        List.copyOf(shares.values()));
  }

  private Snapshot.@Nullable Capacity capacity(QueueState state) {
    if (id == null) {
      return null;
    }
    PoolStatus status = limiting == null ? state.emptyPool(id) : limiting;
    return new Snapshot.Capacity(status.limits(), status.slots().capacity());
  }

  private static PerPriority<Load> sum(PerPriority<Load> a, PerPriority<Load> b) {
    return new PerPriority<>(a.interactive().plus(b.interactive()), a.batch().plus(b.batch()));
  }
}
