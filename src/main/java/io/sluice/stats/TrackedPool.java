package io.sluice.stats;

import io.sluice.model.Event;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.Priority;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.model.WaitReason;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pool in use. It knows its own counts, so that it can take them to another series. */
final class TrackedPool extends Member<PoolSeries> {
  private static final class Counts {
    int running;
    int pending;
  }

  final PoolId id;

  private final PerPriority<Counts> counts = PerPriority.of(priority -> new Counts());
  private Set<WaitReason> waitReasons = Set.of();

  /** Null for a deleted reservation. */
  private @Nullable Placement current;

  TrackedPool(PoolId id, PoolSeries series, long now) {
    super(new RegionalProject(id.project(), id.location()), series, now);
    this.id = id;
    this.current = id instanceof ReservationId ? null : new Placement(id, 0);
  }

  void add(Priority priority, int running, int pending, long now) {
    Counts own = counts.get(priority);
    own.running += running;
    own.pending += pending;
    jobs += running + pending;
    activeAt = now;
    addToSeries(priority, running, pending, now);
  }

  /** The reservation of this name is now that one, or none. */
  void become(@Nullable Placement placement, long now) {
    setWaitReasons(Set.of(), now);
    current = placement;
    activeAt = now;
  }

  /** Ignores a deleted reservation: its jobs are not held back, they are being dropped. */
  void waitReasonsChanged(Event.WaitReasonsChanged event) {
    if (current != null && current.generation() == event.placement().generation()) {
      setWaitReasons(event.reasons(), event.at());
    }
  }

  boolean isLongDeleted(long now) {
    return current == null && jobs == 0 && now - activeAt >= Series.LINGER_MS;
  }

  @Override
  void moveTo(PoolSeries next, long now) {
    super.moveTo(next, now);
    addCounts(1, now);
    series.changeWaitReasons(Set.of(), waitReasons, now);
  }

  @Override
  void leave(long now) {
    addCounts(-1, now);
    series.changeWaitReasons(waitReasons, Set.of(), now);
    super.leave(now);
  }

  private void setWaitReasons(Set<WaitReason> reasons, long now) {
    series.changeWaitReasons(waitReasons, reasons, now);
    waitReasons = reasons;
  }

  private void addCounts(int sign, long now) {
    for (Priority priority : Priority.values()) {
      Counts own = counts.get(priority);
      addToSeries(priority, sign * own.running, sign * own.pending, now);
    }
  }

  private void addToSeries(Priority priority, int running, int pending, long now) {
    LaneCounters lane = series.lanes.get(priority);
    lane.running.add(running, now);
    lane.pending.add(pending, now);
  }
}
