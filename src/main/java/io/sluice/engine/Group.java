package io.sluice.engine;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pools that share idle places: the reservations of one admin project, location and edition. An
 * on-demand pool, a Standard reservation and a deleted one are each a group of their own.
 */
final class Group {
  // Keeps a threshold within an int, however many large reservations there are.
  private static final int MOST_IDLE = 1_000_000_000;

  /** Its pools that have waiting jobs, or had when it was last settled. */
  final Set<Pool> waiting = new LinkedHashSet<>();

  /** Committed places that no baseline holds. */
  int unheldPlaces;

  /** Something changed, and the dispatcher has yet to look for jobs that can start. */
  boolean unsettled;

  private long unusedBaselines;
  private long borrowed;

  void account(int unusedBaselineChange, int borrowedChange) {
    unusedBaselines += unusedBaselineChange;
    borrowed += borrowedChange;
  }

  /** The places on offer to a member, which cannot borrow its own unused baseline. */
  int idleBesides(int ownUnusedBaseline) {
    long idle = unusedBaselines - ownUnusedBaseline + unheldPlaces - borrowed;
    return (int) Math.max(0, Math.min(idle, MOST_IDLE));
  }

  /** The next job to start: an owner's, or else that of the pool that has borrowed least. */
  @Nullable LiveJob next(boolean backendIsOpen, long now) {
    LiveJob next = null;
    for (Pool pool : waiting) {
      if (next == null || precedes(pool, next.queue().pool)) {
        LiveJob candidate = pool.next(backendIsOpen, now);
        next = candidate == null ? next : candidate;
      }
    }
    return next;
  }

  /**
   * Whether the pool would take an idle place from a member with a better claim to it. While there
   * are more idle places than the backend has free ones, they are not what queries compete for.
   */
  boolean isOutranked(Pool pool, int freeOnBackend, long now) {
    if (!pool.meter.wouldBorrow() || pool.meter.idle() > freeOnBackend) {
      return false;
    }
    for (Pool rival : waiting) {
      // An owner gets its own place whenever it asks, so it has no claim to the backend's last.
      boolean queriesCount = rival.meter.wouldBorrow() || freeOnBackend > 1;
      if (precedes(rival, pool) && rival.next(queriesCount, now) != null) {
        return true;
      }
    }
    return false;
  }

  private static boolean precedes(Pool pool, Pool other) {
    return rank(pool) != rank(other)
        ? rank(pool) < rank(other)
        : Pool.BY_TURN.compare(pool, other) < 0;
  }

  private static int rank(Pool pool) {
    return pool.meter.wouldBorrow() ? pool.meter.borrowed() : -1;
  }
}
