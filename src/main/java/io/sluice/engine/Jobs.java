package io.sluice.engine;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import io.sluice.model.RegionalProject;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The unfinished jobs and their deadlines. Each move in a job's life is one method here. */
final class Jobs {
  // Turns from before a restart are start times, shifted below the turns that are counted from 1.
  private static final long PAST_TURNS = Long.MIN_VALUE / 2;

  private final Step step;
  private final Pools pools;
  private final Map<JobKey, LiveJob> byKey = new HashMap<>();
  private final TreeSet<LiveJob> deadlines = new TreeSet<>(LiveJob.BY_DUE_TIME);
  private long turns;

  Jobs(Step step, Pools pools) {
    this.step = step;
    this.pools = pools;
  }

  @Nullable LiveJob find(JobKey key) {
    return byKey.get(key);
  }

  /** Takes in a new job, as waiting or as running. */
  void accept(Job job, JobDetails details, Pool pool, boolean startsAtOnce) {
    LiveJob live =
        startsAtOnce
            ? addRunning(job, pool, new Progress.Running(step.now, 1, null), ++turns)
            : addWaiting(job, pool);
    step.emit(new Event.JobSubmitted(step.now, live.status(), details));
  }

  /** Takes in a stored job. A lease gets a fresh time to live. */
  void restore(JobStatus status, Pool pool) {
    if (status.progress() instanceof Progress.Running run) {
      addRunning(status.job(), pool, run, PAST_TURNS + run.startedAt());
    } else {
      addWaiting(status.job(), pool);
    }
  }

  void start(LiveJob job) {
    job.run = new Progress.Running(step.now, 1, null);
    job.queue().pool.run(job, ++turns, step.now);
    // Starting answers the holder's open poll, so its silence counts from now at the latest.
    job.leaseExpiresAt = Math.min(job.leaseExpiresAt, freshExpiry(job.job));
    refile(job);
    step.emit(new Event.JobStarted(step.now, job.status()));
  }

  void renew(LiveJob job, boolean polling) {
    if (job.stopping() == null) {
      job.leaseExpiresAt = polling && job.run == null ? Job.NEVER : freshExpiry(job.job);
      refile(job);
    }
  }

  /** Ends a waiting job. A running one is only told to stop, and keeps its place until it has. */
  void stop(LiveJob job, EndReason reason) {
    Progress.Running run = job.run;
    if (run == null) {
      end(job, reason, null);
    } else if (run.stopping() == null) {
      job.run = new Progress.Running(run.startedAt(), run.tries(), reason);
      refile(job);
      step.emit(new Event.JobStopping(step.now, job.status()));
    }
  }

  void finish(LiveJob job, @Nullable JobError failure) {
    if (job.run == null) {
      end(job, EndReason.CANCELLED, null);
    } else {
      end(job, failure == null ? EndReason.SUCCEEDED : EndReason.FAILED, failure);
    }
  }

  /** A job that was told to stop ends for that reason, however its work then ended. */
  void end(LiveJob job, EndReason reason, @Nullable JobError failure) {
    ProjectQueue queue = job.queue();
    queue.pool.remove(job, step.now);
    pools.release(queue, step.now);
    byKey.remove(job.job.key());
    if (job.dueAt != Job.NEVER) {
      deadlines.remove(job);
    }
    EndReason stopping = job.stopping();
    Progress done =
        stopping == null
            ? new Progress.Done(job.run, step.now, reason, failure)
            : new Progress.Done(job.run, step.now, stopping, null);
    step.emit(new Event.JobEnded(step.now, new JobStatus(job.job, queue.pool.placement, done)));
  }

  /** The job with the earliest deadline, if that has passed. */
  @Nullable LiveJob nextOverdue() {
    return nextDeadline() <= step.now ? deadlines.first() : null;
  }

  long nextDeadline() {
    return deadlines.isEmpty() ? Job.NEVER : deadlines.first().dueAt;
  }

  /** Acts on the job's earliest deadline, which has passed. */
  void expire(LiveJob job) {
    EndReason reason = job.dueReason();
    if (reason == EndReason.JOB_TIMEOUT) {
      stop(job, reason);
    } else {
      end(job, reason, null);
    }
  }

  private LiveJob addWaiting(Job job, Pool pool) {
    ProjectQueue queue = pools.open(job.request().regionalProject(), pool, job.sequence());
    Lane lane = queue.laneFor(job);
    LiveJob live = new LiveJob(sharingNames(job, queue.tenant.id), lane);
    pool.enqueue(live, lane, step.now);
    return register(live);
  }

  private LiveJob addRunning(Job job, Pool pool, Progress.Running run, long turn) {
    ProjectQueue queue = pools.open(job.request().regionalProject(), pool, job.sequence());
    LiveJob live = new LiveJob(job, queue.running);
    live.run = run;
    pool.run(live, turn, step.now);
    return register(live);
  }

  private LiveJob register(LiveJob job) {
    byKey.put(job.job.key(), job);
    job.leaseExpiresAt = freshExpiry(job.job);
    refile(job);
    return job;
  }

  private long freshExpiry(Job job) {
    return job.kind() == JobKind.LEASE ? step.now + job.request().leaseTtlMs() : Job.NEVER;
  }

  private void refile(LiveJob job) {
    long dueAt = job.nextDeadline();
    if (dueAt != job.dueAt) {
      if (job.dueAt != Job.NEVER) {
        deadlines.remove(job);
      }
      job.dueAt = dueAt;
      if (dueAt != Job.NEVER) {
        deadlines.add(job);
      }
    }
  }

  /** Each request brings its own copy of the project's name, which is a third of a job's memory. */
  @SuppressWarnings("ReferenceEquality")
  private static Job sharingNames(Job job, RegionalProject names) {
    JobRequest request = job.request();
    if (job.project() == names.project() && request.location() == names.location()) {
      return job;
    }
    JobRequest shared =
        new JobRequest(
            new JobKey(names.project(), job.key().id()),
            names.location(),
            request.kind(),
            request.priority(),
            request.leaseTtlMs(),
            request.jobTimeoutMs(),
            request.trace());
    return new Job(job.sequence(), shared, job.creator(), job.createdAt(), job.queueTimeout());
  }
}
