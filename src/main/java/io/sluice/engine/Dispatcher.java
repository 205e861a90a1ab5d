package io.sluice.engine;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobKind;
import io.sluice.model.Priority;
import io.sluice.model.WaitReason;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Fills free places. Whoever changes a pool marks its group as unsettled; settling a group starts
 * jobs until none is eligible, and then reports what holds the others back.
 */
final class Dispatcher {
  private static final Priority[] PRIORITIES = Priority.values();

  private final Step step;
  private final Jobs jobs;
  private final BackendLine backend;
  private final Deque<Group> unsettled = new ArrayDeque<>();
  private final TreeSet<Wake> wakes =
      new TreeSet<>(comparingLong(Wake::at).thenComparingLong(wake -> wake.pool().number));

  // True from the start, so that nothing runs before the stored jobs are all back.
  private boolean behind = true;

  private record Wake(long at, Pool pool) {}

  Dispatcher(Step step, Jobs jobs, BackendLine backend) {
    this.step = step;
    this.jobs = jobs;
    this.backend = backend;
  }

  /** Whether a mass change is under way, so that a job may be waiting beside a free place. */
  boolean isBehind() {
    return behind;
  }

  /** Puts a group first, so that ordinary work does not wait for the rest of a mass change. */
  void unsettle(Group group) {
    if (!group.unsettled) {
      group.unsettled = true;
      unsettled.addFirst(group);
    }
  }

  void unsettle(Pool pool) {
    pool.meter.group().changed.add(pool);
    unsettle(pool.meter.group());
  }

  long nextWake() {
    if (behind) {
      return step.now;
    }
    return wakes.isEmpty() ? Job.NEVER : wakes.first().at();
  }

  /** Unsettles the pools whose headroom has decayed. */
  void wake() {
    while (!wakes.isEmpty() && wakes.first().at() <= step.now) {
      Pool pool = wakes.first().pool();
      setWake(pool, Job.NEVER);
      unsettle(pool);
    }
  }

  void settle() {
    for (int budget = Step.BUDGET; budget > 0; budget--) {
      LiveJob job = next();
      if (job == null) {
        behind = false;
        return;
      }
      Pool pool = job.queue().pool;
      unsettle(pool);
      if (job.dueAt <= step.now) {
        jobs.expire(job);
      } else if (pool.deleted) {
        jobs.end(job, EndReason.RESERVATION_DELETED, null);
      } else {
        jobs.start(job);
      }
    }
    behind = true;
    unsettled.addLast(unsettled.removeFirst());
  }

  private @Nullable LiveJob next() {
    LiveJob job = backend.nextForFreedPlace(step.now);
    while (job == null && !unsettled.isEmpty()) {
      Group group = unsettled.getFirst();
      job = group.next(backend.hasRoom(), step.now);
      if (job == null) {
        unsettled.removeFirst().unsettled = false;
        group.review(this::report);
      } else if (job.jobClass.kind == JobKind.QUERY && !job.queue().pool.deleted) {
        // Other pools may have gained room in the same step, and the backend decides among them.
        job = requireNonNull(backend.next(step.now));
      }
    }
    return job;
  }

  private void report(Pool pool) {
    Set<WaitReason> reasons = waitReasons(pool);
    if (!reasons.equals(pool.reportedReasons)) {
      pool.reportedReasons = Collections.unmodifiableSet(reasons);
      step.emit(new Event.WaitReasonsChanged(step.now, pool.placement, pool.reportedReasons));
    }
    boolean atBatchLimit = reasons.contains(WaitReason.BATCH_LIMIT);
    setWake(pool, atBatchLimit ? pool.meter.interactivePeak.nextFall(step.now) : Job.NEVER);
  }

  private Set<WaitReason> waitReasons(Pool pool) {
    Set<WaitReason> reasons = EnumSet.noneOf(WaitReason.class);
    for (Priority priority : PRIORITIES) {
      if (pool.pending.of(priority) > 0) {
        reasons.add(
            Objects.requireNonNullElse(pool.meter.barrier(priority, step.now), WaitReason.BACKEND));
      }
    }
    return reasons;
  }

  private void setWake(Pool pool, long at) {
    if (at != pool.wakeAt) {
      wakes.remove(new Wake(pool.wakeAt, pool));
      pool.wakeAt = at;
      if (at != Job.NEVER) {
        wakes.add(new Wake(at, pool));
      }
    }
  }
}
