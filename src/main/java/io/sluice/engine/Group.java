package io.sluice.engine;

import static java.util.Comparator.comparingInt;

import io.sluice.model.JobKind;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pools that share idle places: the reservations of one admin project, location and edition. An
 * on-demand pool, a Standard reservation and a deleted one are each a group of their own.
 *
 * <p>Members that wait stand in line, unless they are at a limit that no idle place would lift. So
 * a step passes over only those that have a free place which their batch jobs may not take.
 */
final class Group {
  // Keeps a threshold within an int, however many large reservations there are.
  private static final int MOST_IDLE = 1_000_000_000;

  /** Owners first, and then the pool that has borrowed least. */
  private static final Comparator<Pool> BY_CLAIM =
      comparingInt((Pool pool) -> pool.meter.wouldBorrow() ? pool.meter.borrowed() : -1)
          .thenComparing(Pool.BY_TURN);

  /** Committed places that no baseline holds. */
  int unheldPlaces;

  /** Something changed, and the dispatcher has yet to look for jobs that can start. */
  boolean unsettled;

  /** The members that have changed since the group was last settled. */
  final Set<Pool> changed = new LinkedHashSet<>();

  // Two lines, so that a full backend closes one without a visit to its members.
  private final TreeSet<Pool> withLeases = new TreeSet<>(BY_CLAIM);
  private final TreeSet<Pool> withQueries = new TreeSet<>(BY_CLAIM);

  private long unusedBaselines;
  private long borrowed;
  private long spareWhenSettled;

  void account(int unusedBaselineChange, int borrowedChange) {
    unusedBaselines += unusedBaselineChange;
    borrowed += borrowedChange;
  }

  /** The places on offer to a member, which cannot borrow its own unused baseline. */
  int idleBesides(int ownUnusedBaseline) {
    return Math.clamp(spare() - ownUnusedBaseline, 0, MOST_IDLE);
  }

  /** Call after a member's waiting jobs, running jobs or capacity have changed. */
  void join(Pool pool) {
    if (pool.deleted || !pool.meter.isCapped()) {
      if (pool.hasWaiting(JobKind.LEASE)) {
        withLeases.add(pool);
      }
      if (pool.hasWaiting(JobKind.QUERY)) {
        withQueries.add(pool);
      }
    }
  }

  /** Call before they change. */
  void leave(Pool pool) {
    withLeases.remove(pool);
    withQueries.remove(pool);
  }

  /** The next job to start: that of the member with the best claim among those that have one. */
  @Nullable LiveJob next(boolean backendIsOpen, long now) {
    Pool first = firstReady(withLeases, pool -> pool.next(backendIsOpen, now) != null);
    // A deleted pool's queries are turned away, for which they need no place on the backend.
    if (backendIsOpen || (!withQueries.isEmpty() && withQueries.first().deleted)) {
      Pool rival = firstReady(withQueries, pool -> pool.next(true, now) != null);
      if (first == null || (rival != null && BY_CLAIM.compare(rival, first) < 0)) {
        first = rival;
      }
    }
    return first == null ? null : first.next(backendIsOpen, now);
  }

  /**
   * Whether the pool would take an idle place from a member with a better claim to it. While there
   * are more idle places than the backend has free ones, they are not what queries compete for.
   */
  boolean isOutranked(Pool pool, int freeOnBackend, long now) {
    if (!pool.meter.wouldBorrow() || pool.meter.idle() > freeOnBackend) {
      return false;
    }
    // An owner gets its own place whenever it asks, so it has no claim to the backend's last.
    Predicate<Pool> hasClaim =
        rival -> rival.next(rival.meter.wouldBorrow() || freeOnBackend > 1, now) != null;
    return firstReady(withLeases.headSet(pool), hasClaim) != null
        || firstReady(withQueries.headSet(pool), hasClaim) != null;
  }

  /** Hands over each member whose reasons to wait may differ from those at the last call. */
  void review(Consumer<Pool> reviewer) {
    if (spare() != spareWhenSettled) {
      spareWhenSettled = spare();
      changed.addAll(withLeases);
      changed.addAll(withQueries);
    }
    // Not clear(), whose cost is that of the most members that the set has ever had.
    for (Iterator<Pool> pools = changed.iterator(); pools.hasNext(); pools.remove()) {
      reviewer.accept(pools.next());
    }
  }

  private long spare() {
    return Math.max(0, unusedBaselines + unheldPlaces - borrowed);
  }

  private static @Nullable Pool firstReady(Set<Pool> line, Predicate<Pool> isReady) {
    for (Pool pool : line) {
      if (isReady.test(pool)) {
        return pool;
      }
      if (pool.meter.isFull()) {
        // It needs an idle place and there is none, and so it is with everyone behind it.
        break;
      }
    }
    return null;
  }
}
