package io.sluice.stats;

import io.sluice.model.PerPriority;
import io.sluice.model.WaitReason;
import java.util.List;
import java.util.Set;

/** The counters of a pool, or of a region's folded pools. */
final class PoolSeries extends Series {
  private static final List<WaitReason> REASONS = List.of(WaitReason.values());

  final PerPriority<LaneCounters> lanes = PerPriority.of(priority -> new LaneCounters());

  /** Until when the share of folded projects is shown, although they have no jobs here. */
  long showsFoldedUntil;

  private final Totals<WaitReason> poolsHeld = new Totals<>(WaitReason.class);
  private final Totals<WaitReason> queueingMs = new Totals<>(WaitReason.class);
  private long summedTo;

  PoolSeries(String region, String name, long since) {
    super(region, name, since);
  }

  /** One member's jobs were held back by some limits, and now are by others. */
  void changeWaitReasons(Set<WaitReason> before, Set<WaitReason> after, long now) {
    sumTo(now);
    for (WaitReason reason : REASONS) {
      poolsHeld.add(reason, (after.contains(reason) ? 1 : 0) - (before.contains(reason) ? 1 : 0));
    }
  }

  Totals<WaitReason> queueingMs(long now) {
    sumTo(now);
    return queueingMs.copy();
  }

  // Time counts once however many folded pools wait, so that its rate stays a share of the time.
  private void sumTo(long now) {
    for (WaitReason reason : REASONS) {
      if (poolsHeld.get(reason) > 0) {
        queueingMs.add(reason, now - summedTo);
      }
    }
    summedTo = now;
  }
}
