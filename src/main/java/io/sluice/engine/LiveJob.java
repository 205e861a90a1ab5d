package io.sluice.engine;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** An unfinished job. There may be a million, so it has few fields. */
final class LiveJob {
  static final Comparator<LiveJob> BY_DUE_TIME =
      (a, b) ->
          a.dueAt != b.dueAt
              ? Long.compare(a.dueAt, b.dueAt)
              : Long.compare(a.job.sequence(), b.job.sequence());

  final Job job;

  /** The lane where it waits, or its project's list of running jobs. */
  JobList list;

  /** Null while it waits. */
  Progress.@Nullable Running run;

  long leaseExpiresAt = Job.NEVER;

  /** Its key among the deadlines: {@link #nextDeadline} as of when it was last filed there. */
  long dueAt = Job.NEVER;

  LiveJob(Job job, JobList list) {
    this.job = job;
    this.list = list;
  }

  ProjectQueue queue() {
    return list.queue;
  }

  @Nullable EndReason stopping() {
    return run == null ? null : run.stopping();
  }

  long nextDeadline() {
    long jobDeadline = stopping() == null ? job.jobDeadline() : Job.NEVER;
    long queueDeadline = run == null ? job.queueDeadline() : Job.NEVER;
    return Math.min(leaseExpiresAt, Math.min(jobDeadline, queueDeadline));
  }

  /** Which deadline {@link #dueAt} is. */
  EndReason dueReason() {
    if (stopping() == null && dueAt == job.jobDeadline()) {
      return EndReason.JOB_TIMEOUT;
    }
    boolean queueTimeout = run == null && dueAt == job.queueDeadline();
    return queueTimeout ? EndReason.QUEUE_TIMEOUT : EndReason.LEASE_EXPIRED;
  }

  JobStatus status() {
    return new JobStatus(job, queue().pool.placement, run == null ? Progress.PENDING : run);
  }
}
