package io.sluice.stats;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.QueueAllowance;
import io.sluice.model.ReservationId;
import io.sluice.model.WaitReason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statistics at one moment, already folded. It never changes, so any thread may read it.
 *
 * @param countedSince when the counters of the whole service began
 * @param tickedAt when the periodic pass last ran; 0 before the first
 * @param commits how long the store's commits took
 * @param coverage null unless it is a watch's, in which numbers may be {@link PoolStatus#UNKNOWN}
 */
public record Snapshot(
    long at,
    Instance instance,
    long countedSince,
    long tickedAt,
    List<Pool> pools,
    List<Project> projects,
    List<Region> regions,
    Backend backend,
    Distribution commits,
    @Nullable Coverage coverage) {

  /** Stands for everything that has no name of its own. No project, pool or region can have it. */
  public static final String OTHER = "_other";

  /** The process that took the snapshot. */
  public record Instance(long startedAt, boolean isStandby) {}

  /** That of an instance that does not lead, and so knows of no queue. */
  public static Snapshot ofStandby(long at, long startedAt) {
    return new Snapshot(
        at,
        new Instance(startedAt, true),
        startedAt,
        0,
        List.of(),
        List.of(),
        List.of(),
        new Backend(0, 0, 0),
        Distribution.ofCommitNanos(),
        null);
  }

  /** For a process that is older than its statistics, since it took the lead later. */
  public Snapshot ofProcessStartedAt(long startedAt) {
    return new Snapshot(
        at,
        new Instance(startedAt, instance.isStandby),
        countedSince,
        tickedAt,
        pools,
        projects,
        regions,
        backend,
        commits,
        coverage);
  }

  public enum PoolType {
    RESERVATION,
    ON_DEMAND;

    public static PoolType of(PoolId id) {
      return id instanceof ReservationId ? RESERVATION : ON_DEMAND;
    }
  }

  /** Why a job left the queue without running. */
  public enum DropReason {
    QUEUE_TIMEOUT,
    JOB_TIMEOUT,
    RESERVATION_DELETED,
    LEASE_EXPIRED,
    CANCELLED;

    static DropReason of(EndReason reason) {
      return switch (reason) {
        case QUEUE_TIMEOUT -> QUEUE_TIMEOUT;
        case JOB_TIMEOUT -> JOB_TIMEOUT;
        case RESERVATION_DELETED -> RESERVATION_DELETED;
        case LEASE_EXPIRED -> LEASE_EXPIRED;
        // Whoever finishes a job that has not started is giving it up.
        case CANCELLED, SUCCEEDED, FAILED -> CANCELLED;
      };
    }
  }

  /** How a job's run ended. */
  public enum Outcome {
    SUCCEEDED,
    FAILED,
    CANCELLED;

    public static Outcome of(EndReason reason) {
      if (reason == EndReason.SUCCEEDED) {
        return SUCCEEDED;
      }
      return reason.isStop() ? CANCELLED : FAILED;
    }
  }

  /**
   * A pool, or all the folded pools of a region.
   *
   * @param since when its counters began
   * @param capacity null for folded pools, whose limits do not add up
   * @param slotMs allocated slots, summed over time
   * @param queueingMs for how long each limit has held jobs back
   */
  public record Pool(
      String region,
      PoolType type,
      String name,
      long since,
      @Nullable Capacity capacity,
      long allocatedSlots,
      double slotMs,
      Totals<WaitReason> queueingMs,
      PerPriority<Lane> lanes,
      List<Share> shares) {}

  public record Capacity(PoolStatus.Limits limits, long slots) {}

  /** A pool's jobs of one priority. */
  public record Lane(
      PoolStatus.Load load,
      Occupancy running,
      Occupancy pending,
      long submitted,
      Totals<Event.RejectReason> rejected,
      Totals<DropReason> dropped,
      Totals<Outcome> finished,
      Distribution startedWaits,
      Distribution droppedWaits,
      Distribution runs) {

    public long started() {
      return startedWaits.count();
    }
  }

  /**
   * What a count of jobs did between snapshots.
   *
   * @param peak its highest value in the last minute
   * @param jobMs its sum over time
   */
  public record Occupancy(int peak, long jobMs) {}

  /** A project's part of a pool, or that of all the pool's folded projects. */
  public record Share(String project, PerPriority<PoolStatus.Load> load, double fairShareSlots) {}

  /**
   * A project's queues in a region, or those of all the region's folded projects.
   *
   * @param since when its counters began
   * @param fill pending jobs over the queue limit; the worst, for folded projects
   * @param allowance null for folded projects
   */
  public record Project(
      String region,
      String name,
      long since,
      PerPriority<Double> fill,
      Totals<Event.RejectReason> rejected,
      @Nullable PerPriority<QueueAllowance> allowance) {}

  public record Region(String name, int foldedProjects) {}

  /**
   * The SQL backend's places.
   *
   * @param limitCuts how often the limit has fallen
   */
  public record Backend(int limit, int running, long limitCuts) {}
}
