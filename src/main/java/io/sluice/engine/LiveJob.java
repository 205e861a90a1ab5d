package io.sluice.engine;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Principal;
import io.sluice.model.Progress;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.TraceContext;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished job. There may be a million, and collecting and fetching them is most of the
 * engine's work, so each is this object and its id: its {@link Job} is made on demand.
 */
final class LiveJob {

  final long sequence;
  final long createdAt;
  final JobClass jobClass;
  final Principal creator;
  final int keyHash;

  /** The lane where it waits, or its project's list of running jobs. */
  JobList list;

  /** By {@link Step#steadyNow}. */
  long leaseExpiresAt = Job.NEVER;

  /** Its key among the deadlines: {@link #nextDeadline} as of when it was last filed there. */
  long dueAt = Job.NEVER;

  int deadlineHandle;

  private final String id;
  private final QueueTimeout queueTimeout;
  private final long leaseTtlMs;
  private final long jobDeadline;
  private final @Nullable TraceContext trace;

  private Progress.@Nullable Running running;

  LiveJob(Job job, JobList list) {
    JobRequest request = job.request();
    this.list = list;
    sequence = job.sequence();
    createdAt = job.createdAt();
    jobClass = JobClass.of(request);
    keyHash = job.key().hashCode();
    id = job.key().id();
    creator = job.creator();
    queueTimeout = job.queueTimeout();
    leaseTtlMs = request.leaseTtlMs();
    jobDeadline = job.jobDeadline();
    trace = request.trace();
  }

  ProjectQueue queue() {
    return list.queue;
  }

  boolean hasKey(JobKey key) {
    return id.equals(key.id()) && queue().tenant.id.project().equals(key.project());
  }

  Job job() {
    RegionalProject project = queue().tenant.id;
    long jobTimeoutMs = jobDeadline == Job.NEVER ? 0 : jobDeadline - createdAt;
    JobRequest request =
        new JobRequest(
            new JobKey(project.project(), id),
            project.location(),
            jobClass.kind,
            jobClass.priority,
            leaseTtlMs,
            jobTimeoutMs,
            trace);
    return new Job(sequence, request, creator, createdAt, queueTimeout);
  }

  JobStatus status() {
    return new JobStatus(
        job(), queue().pool.placement, running == null ? Progress.PENDING : running);
  }

  /** Null while it waits. */
  Progress.@Nullable Running run() {
    return running;
  }

  void setRun(Progress.Running run) {
    running = run;
  }

  @Nullable EndReason stopping() {
    Progress.Running run = run();
    return run == null ? null : run.stopping();
  }

  /** When its lease ends if the holder is silent from now on. */
  long expiryAfter(long now) {
    return jobClass.kind == JobKind.LEASE ? now + leaseTtlMs : Job.NEVER;
  }

  long nextDeadline(long skipped) {
    long expiry = leaseExpiresAt == Job.NEVER ? Job.NEVER : leaseExpiresAt + skipped;
    return Math.min(
        expiry, Math.min(stopping() == null ? jobDeadline : Job.NEVER, queueDeadline()));
  }

  /** Which deadline {@link #dueAt} is. */
  EndReason dueReason() {
    if (stopping() == null && dueAt == jobDeadline) {
      return EndReason.JOB_TIMEOUT;
    }
    return dueAt == queueDeadline() ? EndReason.QUEUE_TIMEOUT : EndReason.LEASE_EXPIRED;
  }

  private long queueDeadline() {
    return running == null ? createdAt + queueTimeout.millis() : Job.NEVER;
  }
}
