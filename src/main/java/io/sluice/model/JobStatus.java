package io.sluice.model;

import org.jspecify.annotations.Nullable;

/** A job at one moment. */
public record JobStatus(Job job, Placement placement, Progress progress) {
  /** A job that ran from the moment that it was created, in no queue and with no slots. */
  public static JobStatus bypassed(
      JobRequest request, Principal by, long at, long endedAt, @Nullable JobError failure) {
    EndReason reason = failure == null ? EndReason.SUCCEEDED : EndReason.FAILED;
    return new JobStatus(
        new Job(0, request, by, at, QueueTimeout.NO_QUEUEING),
        Placement.onDemand(request.key().project(), request.location()),
        new Progress.Done(new Progress.Running(at, 1, null), endedAt, reason, failure));
  }

  public JobState state() {
    return progress.state();
  }

  public PoolId pool() {
    return placement.pool();
  }

  /** The job's run, present or past; null if it has not started. */
  public Progress.@Nullable Running run() {
    if (progress instanceof Progress.Done done) {
      return done.run();
    }
    return progress instanceof Progress.Running running ? running : null;
  }

  /** Null unless the job has ended without success. */
  public @Nullable JobError error() {
    if (!(progress instanceof Progress.Done done)) {
      return null;
    }
    // Google's Java client resubmits when a message has "exceed", "rate" and "limit" in that order.
    return switch (done.reason()) {
      case SUCCEEDED, FAILED -> done.failure();
      case CANCELLED ->
          new JobError("stopped", "Job execution was cancelled: User requested cancellation");
      case JOB_TIMEOUT ->
          new JobError(
              "stopped",
              "Job execution was cancelled: Job timed out after %s ms"
                  .formatted(job.request().jobTimeoutMs()));
      case QUEUE_TIMEOUT ->
          new JobError(
              "timeout",
              "Queue timeout: the job did not start within %s ms."
                  .formatted(job.queueTimeout().millis()));
      case RESERVATION_DELETED ->
          new JobError(
              "timeout",
              "Reservation deleted: %s was deleted while the job waited in its queue."
                  .formatted(pool().label()));
      case LEASE_EXPIRED ->
          new JobError(
              "timeout",
              "Lease expired: its holder was silent for %s ms."
                  .formatted(job.request().leaseTtlMs()));
    };
  }
}
