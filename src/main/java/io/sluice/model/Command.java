package io.sluice.model;

import org.jspecify.annotations.Nullable;

/** A request to change something. Every interface turns into these, so each rule exists once. */
public sealed interface Command {
  record Submit(JobRequest request, JobDetails details) implements Command {}

  /**
   * Shows that a lease's holder lives.
   *
   * @param polling the holder keeps a request open, which is not silence however long it lasts
   */
  record Renew(JobKey key, boolean polling) implements Command {}

  /**
   * The job's work has stopped, with success unless there is a failure.
   *
   * @param pastStopping the work had, or may have had, its effect, so the job ends as it did even
   *     if it was told to stop
   */
  record Finish(JobKey key, @Nullable JobError failure, boolean pastStopping) implements Command {
    public Finish(JobKey key, @Nullable JobError failure) {
      this(key, failure, false);
    }
  }

  record Cancel(JobKey key) implements Command {}

  /** How many queries the backend may run at once. */
  record SetBackendLimit(int limit) implements Command {}

  /** A change to reservations, assignments or options. */
  sealed interface Admin extends Command {}

  record CreateReservation(ReservationId id, ReservationSettings settings) implements Admin {}

  record UpdateReservation(ReservationId id, ReservationPatch patch) implements Admin {}

  /** Without {@code force}, a reservation that has assignments is not deleted. */
  record DeleteReservation(ReservationId id, boolean force) implements Admin {}

  /** Without a name, one is generated. */
  record CreateAssignment(
      ReservationId reservation,
      @Nullable String name,
      Resource assignee,
      Assignment.JobType jobType)
      implements Admin {}

  /** Without a new name, the assignment keeps its own. */
  record MoveAssignment(AssignmentId id, ReservationId destination, @Nullable String newName)
      implements Admin {}

  record DeleteAssignment(AssignmentId id) implements Admin {}

  /** A null timeout clears the option. */
  record SetQueueTimeout(TimeoutOption option, @Nullable QueueTimeout timeout) implements Admin {}
}
