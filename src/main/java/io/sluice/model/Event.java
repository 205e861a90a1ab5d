package io.sluice.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that happened. The store, the statistics and the waiters all follow these. */
public sealed interface Event {
  long at();

  /** A change to one job, with the job as it is afterwards. */
  sealed interface JobEvent extends Event {
    JobStatus status();
  }

  /** A job was accepted: as PENDING, or as RUNNING if it found a place at once. */
  record JobSubmitted(long at, JobStatus status, JobDetails details) implements JobEvent {}

  /** A PENDING or RUNNING job was read back after a restart. */
  record JobRecovered(long at, JobStatus status) implements JobEvent {}

  /** A job left the queue to run. */
  record JobStarted(long at, JobStatus status) implements JobEvent {}

  /** A running job was told to stop. */
  record JobStopping(long at, JobStatus status) implements JobEvent {}

  /** A job ended, after running or straight from the queue. */
  record JobEnded(long at, JobStatus status) implements JobEvent {}

  /** A job was done without meeting the queue. It is stored and not counted. */
  record JobBypassed(long at, JobStatus status, JobDetails details) implements Event {}

  /** A valid job was refused on arrival. It is counted and not stored. */
  record JobRejected(long at, JobRequest request, PoolId pool, RejectReason reason)
      implements Event {}

  /**
   * All of a project's pending jobs in one pool went to another, keeping order and deadlines.
   *
   * @param lastSequence no job that moved has a later sequence number
   */
  record QueueMoved(
      long at,
      ProjectId project,
      Placement from,
      Placement to,
      long lastSequence,
      PerPriority<Integer> jobs)
      implements Event {}

  /** The limits that hold a pool's jobs back are now these; none if nothing waits. */
  record WaitReasonsChanged(long at, Placement placement, Set<WaitReason> reasons)
      implements Event {}

  /** A change to reservations, assignments or options. */
  sealed interface AdminEvent extends Event {
    Principal by();
  }

  record ReservationChanged(long at, Principal by, Action action, Reservation reservation)
      implements AdminEvent {}

  /** A move is a {@code DELETE} and then a {@code CREATE}. */
  record AssignmentChanged(long at, Principal by, Action action, Assignment assignment)
      implements AdminEvent {}

  record QueueTimeoutChanged(
      long at, Principal by, TimeoutOption option, @Nullable QueueTimeout timeout)
      implements AdminEvent {}

  enum Action {
    CREATE,
    UPDATE,
    DELETE
  }

  enum RejectReason {
    QUEUE_FULL,
    ADMISSION_DENIED
  }
}
