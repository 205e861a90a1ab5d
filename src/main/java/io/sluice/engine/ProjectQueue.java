package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Job;
import io.sluice.model.Priority;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One project's running and waiting jobs in one pool. Only its {@link Pool} changes it. */
final class ProjectQueue {
  // Turns, not job age, break ties: at a limit of 1, age would let one backlog block every project.
  static final Comparator<ProjectQueue> NEXT_TO_RUN =
      (a, b) -> {
        if (a.runningCount != b.runningCount) {
          return Integer.compare(a.runningCount, b.runningCount);
        }
        return a.lastTurn != b.lastTurn
            ? Long.compare(a.lastTurn, b.lastTurn)
            : Long.compare(a.arrival, b.arrival);
      };

  final Tenant tenant;
  final Pool pool;
  final JobList running = new JobList(this);
  // Chained, since there is nearly always just one, and a list would cost two cache misses a job.
  @Nullable Lane firstLane;

  int runningCount;
  int runningBatch;
  long lastTurn;
  long idleSince;

  /** The sequence number of the job that ended its idleness; orders projects that never started. */
  long arrival;

  ProjectQueue(Tenant tenant, Pool pool, long lastTurn) {
    this.tenant = tenant;
    this.pool = pool;
    this.lastTurn = lastTurn;
  }

  /**
   * {@link #NEXT_TO_RUN} as a number, except that turns from before a restart, and no turn at all,
   * are equal. Two million running jobs fit above its 42 bits of turns.
   */
  long roughRank() {
    return ((long) runningCount << 42) + Math.max(0, lastTurn);
  }

  boolean isIdle() {
    return runningCount == 0 && firstLane == null;
  }

  /** Its running jobs, and each of its lanes. */
  Stream<JobList> lists() {
    return Stream.concat(
        Stream.of(running), Stream.iterate(firstLane, Objects::nonNull, lane -> lane.next));
  }

  void addLane(Lane lane) {
    lane.next = firstLane;
    firstLane = lane;
  }

  void removeLane(Lane gone) {
    if (firstLane == gone) {
      firstLane = gone.next;
    }
    for (Lane lane = firstLane; lane != null; lane = lane.next) {
      if (lane.next == gone) {
        lane.next = gone.next;
      }
    }
  }

  /** The lane that a new job joins: an existing one, or an empty one that is not yet in use. */
  Lane laneFor(Job job) {
    JobClass jobClass = JobClass.of(job.request());
    for (Lane lane = firstLane; lane != null; lane = lane.next) {
      if (lane.jobClass == jobClass && lane.timeout.equals(job.queueTimeout())) {
        return lane;
      }
    }
    return new Lane(this, jobClass, job.queueTimeout());
  }

  /** The earliest job, passing over those whose own limit is reached. */
  @Nullable LiveJob next(boolean batchIsOpen, boolean backendIsOpen) {
    LiveJob next = null;
    for (Lane lane = firstLane; lane != null; lane = lane.next) {
      if (lane.jobClass.mayStart(batchIsOpen, backendIsOpen)
          && (next == null || lane.first().sequence < next.sequence)) {
        next = lane.first();
      }
    }
    return next;
  }

  /** The sequence number of its earliest waiting job, which must exist. */
  long oldestWaiting() {
    return requireNonNull(next(true, true)).sequence;
  }

  int pending(Priority priority) {
    return countWaiting(priority, Long.MAX_VALUE);
  }

  /** 1 for the job that is next among those of its priority. */
  int position(LiveJob job) {
    return countWaiting(job.jobClass.priority, job.sequence) + 1;
  }

  private int countWaiting(Priority priority, long beforeSequence) {
    int count = 0;
    for (Lane lane = firstLane; lane != null; lane = lane.next) {
      if (lane.jobClass.priority == priority) {
        count += lane.countBefore(beforeSequence);
      }
    }
    return count;
  }
}
