package io.sluice.stats;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.PoolStatus;

/** What has happened to a pool's jobs of one priority. */
final class LaneCounters {
  final Level running = new Level();
  final Level pending = new Level();

  private final Totals<Event.RejectReason> rejected = new Totals<>(Event.RejectReason.class);
  private final Totals<Snapshot.DropReason> dropped = new Totals<>(Snapshot.DropReason.class);
  private final Totals<Snapshot.Outcome> finished = new Totals<>(Snapshot.Outcome.class);
  private final Distribution startedWaits = Distribution.ofJobMillis();
  private final Distribution droppedWaits = Distribution.ofJobMillis();
  private final Distribution runs = Distribution.ofJobMillis();
  private long submitted;

  void accepted() {
    submitted++;
  }

  void rejected(Event.RejectReason reason) {
    submitted++;
    rejected.add(reason, 1);
  }

  void started(long waitMs) {
    startedWaits.add(waitMs);
  }

  void dropped(EndReason reason, long waitMs) {
    dropped.add(Snapshot.DropReason.of(reason), 1);
    droppedWaits.add(waitMs);
  }

  void finished(EndReason reason, long runMs) {
    finished.add(Snapshot.Outcome.of(reason), 1);
    runs.add(runMs);
  }

  Snapshot.Lane read(PoolStatus.Load load, long now) {
    return new Snapshot.Lane(
        load,
        running.read(now),
        pending.read(now),
        submitted,
        rejected.copy(),
        dropped.copy(),
        finished.copy(),
        startedWaits.copy(),
        droppedWaits.copy(),
        runs.copy());
  }
}
