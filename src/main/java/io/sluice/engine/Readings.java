package io.sluice.engine;

import io.sluice.model.JobFilter;
import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolStatus;
import io.sluice.model.Priority;
import io.sluice.model.QueueAllowance;
import io.sluice.model.WaitReason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Computes what is shown of pools and jobs. It changes nothing that a decision depends on. */
final class Readings {
  private final Step step;
  private final EngineSettings settings;

  Readings(Step step, EngineSettings settings) {
    this.step = step;
    this.settings = settings;
  }

  PoolStatus status(Pool pool) {
    List<PoolStatus.ProjectShare> projects = new ArrayList<>();
    PoolStatus.Load interactive = PoolStatus.Load.NONE;
    PoolStatus.Load batch = PoolStatus.Load.NONE;
    for (ProjectQueue queue : pool.queues) {
      if (!queue.isIdle()) {
        var load =
            new PerPriority<>(load(queue, Priority.INTERACTIVE), load(queue, Priority.BATCH));
        projects.add(
            new PoolStatus.ProjectShare(queue.tenant.id.project(), load, fairShare(queue)));
        interactive = interactive.plus(load.interactive());
        batch = batch.plus(load.batch());
      }
    }
    PoolStatus.Slots slots =
        new PoolStatus.Slots(
            heldSlots(pool) + slotsOf(pool.meter.idle()), slotsOf(pool.meter.running.total()));
    return new PoolStatus(
        pool.placement.pool(),
        pool.deleted,
        limits(pool),
        slots,
        new PerPriority<>(interactive, batch),
        pool.reportedReasons,
        Collections.unmodifiableList(projects));
  }

  JobView view(LiveJob live) {
    ProjectQueue queue = live.queue();
    if (live.run() != null) {
      return new JobView(live.status(), new JobView.Holding(fairShare(queue) / queue.runningCount));
    }
    // A lease with no barrier is one that a mass change has yet to reach.
    WaitReason otherwise =
        live.jobClass.kind == JobKind.QUERY ? WaitReason.BACKEND : WaitReason.THRESHOLD;
    WaitReason barrier = queue.pool.meter.barrier(live.jobClass.priority, step.now);
    return new JobView(
        live.status(),
        new JobView.Waiting(queue.position(live), barrier == null ? otherwise : barrier));
  }

  List<JobView> page(List<Pool> pools, long afterSequence, int size) {
    Stream<JobList> lists =
        pools.stream().flatMap(pool -> pool.queues.stream()).flatMap(ProjectQueue::lists);
    return JobMerge.forward(lists, job -> job.sequence <= afterSequence)
        .limit(size)
        .map(this::view)
        .toList();
  }

  static List<JobStatus> listing(List<Tenant> tenants, JobFilter filter, int size) {
    Stream<JobList> lists =
        tenants.stream()
            .flatMap(tenant -> tenant.queues.stream())
            .flatMap(ProjectQueue::lists)
            .filter(list ->
                filter
                    .states()
                    .contains(list instanceof Lane ? JobState.PENDING : JobState.RUNNING));
    return JobMerge.backward(lists, live -> filter.isEarlyEnough(live.job()))
        .takeWhile(live -> live.createdAt >= filter.createdFrom())
        .filter(live -> filter.creator() == null || live.creator.equals(filter.creator()))
        .limit(size)
        .map(LiveJob::status)
        .toList();
  }

  /** Shows the threshold that binds: while interactive jobs wait, running equals the limit. */
  private PoolStatus.Limits limits(Pool pool) {
    Meter meter = pool.meter;
    int threshold = meter.threshold();
    if (pool.deleted) {
      threshold = 0;
    } else if (pool.waitsForBackend(Priority.INTERACTIVE, step.now)) {
      threshold = meter.running.total();
    }
    int limit = Math.min(threshold, meter.limit());
    return new PoolStatus.Limits(
        meter.capacity().places(),
        pool.deleted ? 0 : meter.borrowed(),
        meter.idle(),
        threshold,
        meter.capacity().target(),
        limit,
        meter.interactivePeak.peak(step.now),
        Math.min(limit, meter.batchLimit(step.now)));
  }

  private PoolStatus.Load load(ProjectQueue queue, Priority priority) {
    int running =
        priority == Priority.BATCH ? queue.runningBatch : queue.runningCount - queue.runningBatch;
    int pending = 0;
    long oldestWait = 0;
    double timeoutUsed = 0;
    for (Lane lane = queue.firstLane; lane != null; lane = lane.next) {
      if (lane.jobClass.priority == priority) {
        long wait = step.now - lane.first().createdAt;
        pending += lane.size();
        oldestWait = Math.max(oldestWait, wait);
        timeoutUsed = Math.max(timeoutUsed, Math.min(1, (double) wait / lane.timeout.millis()));
      }
    }
    int limit = settings.queueLimits().get(priority);
    double fill = pending == 0 ? 0 : QueueAllowance.fill(queue.tenant.pending.of(priority), limit);
    return new PoolStatus.Load(running, pending, oldestWait, timeoutUsed, fill);
  }

  /** Slots are divided equally among the projects that have running jobs. */
  private double fairShare(ProjectQueue queue) {
    return queue.runningCount == 0
        ? 0
        : (double) heldSlots(queue.pool) / queue.pool.runningProjects;
  }

  private long heldSlots(Pool pool) {
    return pool.meter.capacity().slots() + slotsOf(pool.meter.borrowed());
  }

  private long slotsOf(int places) {
    return (long) places * settings.slotsPerJob();
  }
}
