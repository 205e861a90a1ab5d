package io.sluice.engine;

import static java.util.Comparator.comparingLong;

import io.sluice.model.Job;
import io.sluice.model.JobKind;
import io.sluice.model.Placement;
import io.sluice.model.Priority;
import io.sluice.model.WaitReason;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that compete for one set of places. Every change to where a job is passes through here,
 * which keeps the running totals and the lines in step.
 */
final class Pool {
  /** The turn of a project or a pool that has never started a job. */
  static final long NO_TURN = Long.MIN_VALUE;

  /** Between pools with an equal claim: the one whose last start is oldest, then the older. */
  static final Comparator<Pool> BY_TURN =
      comparingLong((Pool pool) -> pool.lastTurn).thenComparingLong(pool -> pool.number);

  final Placement placement;
  final long number;
  final Meter meter = new Meter();
  final Counts pending = new Counts();

  /** The projects that have jobs here, or had lately. */
  final Set<ProjectQueue> queues = new LinkedHashSet<>();

  boolean deleted;
  int runningProjects;
  int runningQueries;

  long lastTurn = NO_TURN;

  /** The limits that held its jobs back when its group was last settled. */
  Set<WaitReason> reportedReasons = Set.of();

  /** When a falling interactive peak may let its batch jobs start. */
  long wakeAt = Job.NEVER;

  private final FairLines lines = new FairLines();
  private final BackendLine backend;

  Pool(Placement placement, long number, BackendLine backend) {
    this.placement = placement;
    this.number = number;
    this.backend = backend;
  }

  void configure(Capacity capacity, Group group) {
    leaveOuterLines();
    // The dispatcher is told of the change anew, for the group that the pool then has.
    meter.group().changed.remove(this);
    meter.configure(capacity, group);
    joinOuterLines();
  }

  /** A deleted pool is shown until its last job has ended. */
  boolean isShown() {
    return !deleted || meter.running.total() + pending.total() > 0;
  }

  /** The job that would take a free place now. Of a deleted pool, the next to be turned away. */
  @Nullable LiveJob next(boolean backendIsOpen, long now) {
    if (deleted) {
      return lines.next(true, true);
    }
    if (meter.isFull()) {
      return null;
    }
    return lines.next(pending.of(Priority.BATCH) > 0 && meter.batchIsOpen(now), backendIsOpen);
  }

  boolean hasWaiting(JobKind kind) {
    return lines.hasWaiting(JobClass.of(Priority.INTERACTIVE, kind))
        || lines.hasWaiting(JobClass.of(Priority.BATCH, kind));
  }

  boolean hasPlaceForQuery(long now) {
    return waitsForBackend(Priority.INTERACTIVE, now) || waitsForBackend(Priority.BATCH, now);
  }

  /** Whether queries of that priority wait although the pool has a place for them. */
  boolean waitsForBackend(Priority priority, long now) {
    return lines.hasWaiting(JobClass.of(priority, JobKind.QUERY))
        && meter.barrier(priority, now) == null;
  }

  void enqueue(LiveJob job, Lane lane, long now) {
    if (lane.size() == 0) {
      leaveLines(lane.queue);
      lane.queue.addLane(lane);
      joinLines(lane.queue);
    }
    lane.add(job);
    addPending(lane, 1);
    noteDemand(now);
  }

  /** Gives a place to a waiting job, or to one that has just arrived. */
  void run(LiveJob job, long turn, long now) {
    ProjectQueue queue = job.queue();
    leaveLines(queue);
    if (job.list instanceof Lane lane) {
      takeFrom(lane, job);
    }
    queue.running.add(job);
    queue.lastTurn = Math.max(queue.lastTurn, turn);
    lastTurn = Math.max(lastTurn, turn);
    addRunning(job, 1);
    joinLines(queue);
    noteDemand(now);
  }

  void remove(LiveJob job, long now) {
    ProjectQueue queue = job.queue();
    leaveLines(queue);
    if (job.list instanceof Lane lane) {
      takeFrom(lane, job);
    } else {
      queue.running.remove(job);
      addRunning(job, -1);
    }
    joinLines(queue);
    noteDemand(now);
  }

  /**
   * Hands a project's waiting jobs to its queue in another pool, lane by lane and not job by job.
   */
  void moveWaiting(ProjectQueue from, ProjectQueue to, long now) {
    leaveLines(from);
    to.pool.leaveLines(to);
    for (Lane lane = from.firstLane; lane != null; lane = from.firstLane) {
      from.removeLane(lane);
      addPending(lane, -lane.size());
      lane.queue = to;
      to.addLane(lane);
      to.pool.addPending(lane, lane.size());
    }

    joinLines(from);
    to.pool.joinLines(to);
    noteDemand(now);
    to.pool.noteDemand(now);
  }

  private void takeFrom(Lane lane, LiveJob job) {
    lane.remove(job);
    addPending(lane, -1);
    if (lane.size() == 0) {
      lane.queue.removeLane(lane);
    }
  }

  private void addPending(Lane lane, int jobs) {
    pending.add(lane.jobClass.priority, jobs);
    lane.queue.tenant.pending.add(lane.jobClass.priority, jobs);
  }

  private void addRunning(LiveJob job, int change) {
    ProjectQueue queue = job.queue();
    runningProjects -= Integer.signum(queue.runningCount);
    queue.runningCount += change;
    runningProjects += Integer.signum(queue.runningCount);
    if (job.jobClass.priority == Priority.BATCH) {
      queue.runningBatch += change;
    }
    if (job.jobClass.kind == JobKind.QUERY) {
      runningQueries += change;
      backend.addRunning(change);
    }
    meter.addRunning(job.jobClass.priority, change);
  }

  private void noteDemand(long now) {
    int demand = meter.running.of(Priority.INTERACTIVE) + pending.of(Priority.INTERACTIVE);
    meter.interactivePeak.set(demand, now);
  }

  private void leaveLines(ProjectQueue queue) {
    leaveOuterLines();
    lines.leave(queue);
  }

  private void joinLines(ProjectQueue queue) {
    lines.join(queue);
    joinOuterLines();
  }

  /** The lines in which the pool itself stands. */
  private void leaveOuterLines() {
    backend.leave(this);
    meter.group().leave(this);
  }

  private void joinOuterLines() {
    backend.join(this);
    meter.group().join(this);
  }
}
