package io.sluice.model;

import java.util.List;
import java.util.Set;

/**
 * A pool at one moment.
 *
 * @param deleted its reservation is gone, and its last jobs are ending
 * @param projects those with running or pending jobs here
 */
public record PoolStatus(
    PoolId id,
    boolean deleted,
    Limits limits,
    Slots slots,
    PerPriority<Load> load,
    Set<WaitReason> waitReasons,
    List<ProjectShare> projects) {

  /**
   * Stands for a number that a watch cannot know; the engine knows them all. A ratio is NaN
   * instead, so that the larger of it and another is unknown too.
   */
  public static final int UNKNOWN = -1;

  /** No true count, time or ratio is negative. */
  public static boolean isKnown(double number) {
    return number >= 0;
  }

  /**
   * Every term of the pool's limit, in jobs.
   *
   * @param threshold own + borrowed + idle; or the running count, while interactive jobs wait for
   *     the backend alone
   * @param target 0 if there is none
   * @param limit the threshold, capped by the target
   * @param interactivePeak the most interactive jobs, running or pending, in the last five minutes
   * @param batchLimit the limit less the headroom that is kept for interactive jobs
   */
  public record Limits(
      int own,
      int borrowed,
      int idle,
      int threshold,
      int target,
      int limit,
      int interactivePeak,
      int batchLimit) {

    /** As seen from outside, where the other terms never show. */
    public static Limits observed(int threshold, int target, int limit) {
      return new Limits(UNKNOWN, UNKNOWN, UNKNOWN, threshold, target, limit, UNKNOWN, UNKNOWN);
    }
  }

  /**
   * The pool in slots.
   *
   * @param capacity own, borrowed and idle slots
   * @param allocated one place for each running job
   */
  public record Slots(long capacity, long allocated) {}

  /**
   * The jobs of one priority.
   *
   * @param oldestWaitMs 0 for an empty queue
   * @param timeoutUsed the largest wait of a pending job, over its own queue timeout
   * @param queueFill the largest pending count of a project that waits here, over its queue limit;
   *     the count spans the project's pools, as the limit does
   */
  public record Load(
      int running, int pending, long oldestWaitMs, double timeoutUsed, double queueFill) {
    public static final Load NONE = new Load(0, 0, 0, 0, 0);

    /** Both together: counts add up, and the worse age and ratios stand. */
    public Load plus(Load other) {
      return new Load(
          running + other.running,
          pending + other.pending,
          Math.max(oldestWaitMs, other.oldestWaitMs),
          Math.max(timeoutUsed, other.timeoutUsed),
          Math.max(queueFill, other.queueFill));
    }
  }

  /** One project in the pool, with its equal share of the pool's slots if it has running jobs. */
  public record ProjectShare(ProjectId project, PerPriority<Load> load, double fairShareSlots) {}
}
