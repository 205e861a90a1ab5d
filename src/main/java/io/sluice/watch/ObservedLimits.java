package io.sluice.watch;

import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.WaitReason;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** BigQuery publishes no limit, but while interactive jobs wait for a place, as many run as may. */
final class ObservedLimits {
  private static final long KEPT_MS = Duration.ofMinutes(15).toMillis();

  private record Observation(long at, int running, int target) {}

  private final Map<PoolId, Observation> latest = new HashMap<>();

  /** Notes that a pool, all of whose jobs are seen, is full; returns which limit binds. */
  WaitReason full(PoolId pool, int running, int target, long now) {
    latest.put(pool, new Observation(now, running, target));
    return targetBinds(running, target) ? WaitReason.TARGET : WaitReason.THRESHOLD;
  }

  /** An observation is dropped once it is old, more jobs run, or the target is another. */
  PoolStatus.Limits of(PoolId pool, int running, int target, long now) {
    Observation seen =
        latest.computeIfPresent(
            pool,
            (id, old) ->
                now - old.at < KEPT_MS && running <= old.running && target == old.target
                    ? old
                    : null);
    if (seen == null) {
      return PoolStatus.Limits.observed(PoolStatus.UNKNOWN, target, PoolStatus.UNKNOWN);
    }
    return targetBinds(seen.running, target)
        ? PoolStatus.Limits.observed(PoolStatus.UNKNOWN, target, target)
        : PoolStatus.Limits.observed(seen.running, target, seen.running);
  }

  private static boolean targetBinds(int running, int target) {
    return target > 0 && running >= target;
  }
}
