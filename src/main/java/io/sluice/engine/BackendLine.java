package io.sluice.engine;

import io.sluice.model.JobKind;
import io.sluice.model.QueueState;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The SQL backend's places, which all pools share, and the pools whose queries wait for one. */
final class BackendLine {
  // Fewest places held for the pool's size first; cross-multiplied, so that ties are exact.
  private static final Comparator<Pool> NEXT_TO_RUN =
      (a, b) -> {
        int byShare = Long.compare(a.runningQueries * weight(b), b.runningQueries * weight(a));
        return byShare != 0 ? byShare : Pool.BY_TURN.compare(a, b);
      };

  private final TreeSet<Pool> line = new TreeSet<>(NEXT_TO_RUN);
  private int limit;
  private int running;

  // Set when a full backend gains room. At any other time no query waits for the backend alone.
  private boolean hasFreedPlace;

  QueueState.Backend status() {
    return new QueueState.Backend(limit, running);
  }

  boolean hasRoom() {
    return running < limit;
  }

  void setLimit(int newLimit) {
    hasFreedPlace |= !hasRoom();
    limit = newLimit;
  }

  void addRunning(int queries) {
    hasFreedPlace |= !hasRoom();
    running += queries;
  }

  /** Call after a pool's waiting queries or its rank have changed. */
  void join(Pool pool) {
    if (pool.hasWaiting(JobKind.QUERY)) {
      line.add(pool);
    }
  }

  /** Call before they change. */
  void leave(Pool pool) {
    if (pool.hasWaiting(JobKind.QUERY)) {
      line.remove(pool);
    }
  }

  /** Like {@link #next}, but looks only while a place that was freed is on offer. */
  @Nullable LiveJob nextForFreedPlace(long now) {
    LiveJob job = hasFreedPlace ? next(now) : null;
    hasFreedPlace = job != null;
    return job;
  }

  /** The next job of the pool whose turn it is to use a free place. */
  @Nullable LiveJob next(long now) {
    if (hasRoom()) {
      for (Pool pool : line) {
        if (pool.hasPlaceForQuery(now)
            && !pool.meter.group().isOutranked(pool, limit - running, now)) {
          return pool.next(true, now);
        }
      }
    }
    return null;
  }

  private static long weight(Pool pool) {
    return Math.max(1, pool.meter.capacity().slots());
  }
}
