package io.sluice.engine;

import io.sluice.model.Priority;
import io.sluice.model.SlidingPeak;
import io.sluice.model.WaitReason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A pool's limits, computed from its running totals and its group's.
 *
 * <pre>
 * borrowed   = max(0, running - own)
 * idle       = what the group can still lend; 0 for a pool that does not borrow
 * threshold  = own + borrowed + idle
 * limit      = the smaller of the threshold and a non-zero target
 * headroom   = min(max(interactive peak, ceil(limit / 5)), floor(3 * limit / 4))
 * batchLimit = limit - headroom
 * </pre>
 */
final class Meter {
  private static final long PEAK_WINDOW_MS = Duration.ofMinutes(5).toMillis();

  final Counts running = new Counts();
  final SlidingPeak interactivePeak = new SlidingPeak(PEAK_WINDOW_MS);

  private Capacity capacity = Capacity.NONE;
  private Group group = new Group();

  Capacity capacity() {
    return capacity;
  }

  Group group() {
    return group;
  }

  void configure(Capacity newCapacity, Group newGroup) {
    group.account(-unusedBaseline(), -borrowed());
    capacity = newCapacity;
    group = newGroup;
    group.account(unusedBaseline(), borrowed());
  }

  void addRunning(Priority priority, int jobs) {
    group.account(-unusedBaseline(), -borrowed());
    running.add(priority, jobs);
    group.account(unusedBaseline(), borrowed());
  }

  /** Whether one more job would be beyond the pool's own places. */
  boolean wouldBorrow() {
    return running.total() >= capacity.places();
  }

  int borrowed() {
    return Math.max(0, running.total() - capacity.places());
  }

  int idle() {
    return capacity.borrows() ? group.idleBesides(unusedBaseline()) : 0;
  }

  int threshold() {
    return capacity.places() + borrowed() + idle();
  }

  int limit() {
    return capacity.target() == 0 ? threshold() : Math.min(threshold(), capacity.target());
  }

  int batchLimit(long now) {
    int limit = limit();
    int wanted = Math.max(interactivePeak.peak(now), (limit + 4) / 5);
    return limit - (int) Math.min(wanted, 3L * limit / 4);
  }

  boolean isFull() {
    return running.total() >= limit();
  }

  /** Whether it would be full however many places were idle. */
  boolean isCapped() {
    return isAtTarget() || (wouldBorrow() && !capacity.borrows());
  }

  boolean batchIsOpen(long now) {
    return running.of(Priority.BATCH) < batchLimit(now);
  }

  /** Which of the pool's own limits holds such a job back; null if there is a place for it. */
  @Nullable WaitReason barrier(Priority priority, long now) {
    if (isFull()) {
      return isAtTarget() ? WaitReason.TARGET : WaitReason.THRESHOLD;
    }
    return priority == Priority.BATCH && !batchIsOpen(now) ? WaitReason.BATCH_LIMIT : null;
  }

  private boolean isAtTarget() {
    return capacity.target() != 0 && running.total() >= capacity.target();
  }

  private int unusedBaseline() {
    return Math.max(0, capacity.baselinePlaces() - running.total());
  }
}
