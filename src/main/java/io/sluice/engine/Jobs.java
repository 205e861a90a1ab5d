package io.sluice.engine;

import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import org.jspecify.annotations.Nullable;

/** The unfinished jobs and their deadlines. Each move in a job's life is one method here. */
final class Jobs {
  // Turns from before a restart are start times, shifted below the turns that are counted from 1.
  private static final long PAST_TURNS = Long.MIN_VALUE / 2;

  private final Step step;
  private final Tenants tenants;
  private final JobIndex byKey = new JobIndex();
  private final Deadlines deadlines = new Deadlines();
  private long turns;

  Jobs(Step step, Tenants tenants) {
    this.step = step;
    this.tenants = tenants;
  }

  @Nullable LiveJob find(JobKey key) {
    return byKey.find(key);
  }

  /** Takes in a new job, as waiting or as running. */
  void accept(Job job, JobDetails details, Pool pool, boolean startsAtOnce) {
    Progress progress = startsAtOnce ? new Progress.Running(step.now, 1, null) : Progress.PENDING;
    if (progress instanceof Progress.Running run) {
      addRunning(job, pool, run, ++turns);
    } else {
      addWaiting(job, pool);
    }
    step.emit(
        new Event.JobSubmitted(step.now, new JobStatus(job, pool.placement, progress), details));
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
    job.setRun(new Progress.Running(step.now, 1, null));
    job.queue().pool.run(job, ++turns, step.now);
    // Starting answers the holder's open poll, so its silence counts from now at the latest.
    job.leaseExpiresAt = Math.min(job.leaseExpiresAt, job.expiryAfter(step.steadyNow()));
    refile(job);
    step.emit(new Event.JobStarted(step.now, job.status()));
  }

  void renew(LiveJob job, boolean polling) {
    if (job.stopping() == null) {
      job.leaseExpiresAt =
          polling && job.run() == null ? Job.NEVER : job.expiryAfter(step.steadyNow());
      refile(job);
    }
  }

  /** Ends a waiting job. A running one is only told to stop, and keeps its place until it has. */
  void stop(LiveJob job, EndReason reason) {
    Progress.Running run = job.run();
    if (run == null) {
      end(job, reason, null);
    } else if (run.stopping() == null) {
      job.setRun(new Progress.Running(run.startedAt(), run.tries(), reason));
      refile(job);
      step.emit(new Event.JobStopping(step.now, job.status()));
    }
  }

  void finish(LiveJob job, Command.Finish finish) {
    JobError failure = finish.failure();
    EndReason reason = failure == null ? EndReason.SUCCEEDED : EndReason.FAILED;
    if (job.run() == null) {
      end(job, EndReason.CANCELLED, null);
    } else if (finish.pastStopping()) {
      remove(job, reason, failure);
    } else {
      end(job, reason, failure);
    }
  }

  /** A job that was told to stop ends for that reason, however its work then ended. */
  void end(LiveJob job, EndReason reason, @Nullable JobError failure) {
    EndReason stopping = job.stopping();
    remove(job, stopping == null ? reason : stopping, stopping == null ? failure : null);
  }

  private void remove(LiveJob job, EndReason reason, @Nullable JobError failure) {
    ProjectQueue queue = job.queue();
    queue.pool.remove(job, step.now);
    tenants.release(queue, step.now);
    byKey.remove(job);
    deadlines.file(job, Job.NEVER);
    Progress done = new Progress.Done(job.run(), step.now, reason, failure);
    step.emit(new Event.JobEnded(step.now, new JobStatus(job.job(), queue.pool.placement, done)));
  }

  /** The job with the earliest deadline, if that has passed. */
  @Nullable LiveJob nextOverdue() {
    return deadlines.overdue(step.now);
  }

  long nextDeadline() {
    return deadlines.next();
  }

  /** Acts on the job's earliest deadline, unless time skipped since it was filed has put it off. */
  void expire(LiveJob job) {
    refile(job);
    if (job.dueAt > step.now) {
      return;
    }
    EndReason reason = job.dueReason();
    if (reason == EndReason.JOB_TIMEOUT) {
      stop(job, reason);
    } else {
      end(job, reason, null);
    }
  }

  private void addWaiting(Job job, Pool pool) {
    ProjectQueue queue = tenants.open(job.request().regionalProject(), pool, job.sequence());
    Lane lane = queue.laneFor(job);
    LiveJob live = new LiveJob(job, lane);
    pool.enqueue(live, lane, step.now);
    register(live);
  }

  private void addRunning(Job job, Pool pool, Progress.Running run, long turn) {
    ProjectQueue queue = tenants.open(job.request().regionalProject(), pool, job.sequence());
    LiveJob live = new LiveJob(job, queue.running);
    live.setRun(run);
    pool.run(live, turn, step.now);
    register(live);
  }

  private void register(LiveJob job) {
    byKey.add(job);
    job.leaseExpiresAt = job.expiryAfter(step.steadyNow());
    refile(job);
  }

  private void refile(LiveJob job) {
    deadlines.file(job, job.nextDeadline(step.skipped));
  }
}
