package io.sluice.service;

import static java.util.Objects.requireNonNull;

import io.sluice.access.Permission;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.PoolId;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What clients ask about single jobs. Runs on the writer's thread. */
final class JobRequests {
  private final Term term;

  JobRequests(Term term) {
    this.term = term;
  }

  void submit(Principal by, Command.Submit submit, long waitMs, CompletableFuture<JobView> reply) {
    claim(by, submit.request().key(), reply, () -> submitNew(by, submit, waitMs, reply));
  }

  void submitNew(
      Principal by, Command.Submit submit, long waitMs, CompletableFuture<JobView> reply) {
    JobRequest request = submit.request();
    term.access.require(by, Permission.JOBS_CREATE, request.key().project());
    term.quotas.enterLocation(request, term.engine.now());
    Refusal noRoom = term.room.refusalFor(request.key());
    if (noRoom == null) {
      noRoom = term.quotas.refusalFor(request.key());
    }
    if (noRoom != null) {
      // Counted with the full queues, so that the alert on lost work fires for this too.
      PoolId pool = term.engine.catalog().placementOf(request.regionalProject()).pool();
      term.stats.record(
          new Event.JobRejected(term.engine.now(), request, pool, Event.RejectReason.QUEUE_FULL));
      throw noRoom;
    }
    for (Event event : term.execute(submit, by)) {
      if (event instanceof Event.JobRejected rejected) {
        throw Refusals.of(
            rejected,
            term.engine.allowance(request.regionalProject()).get(request.priority()).limit());
      }
    }
    awaitTurn(request.key(), waitMs, reply);
  }

  void bypassQueue(
      Principal by,
      Command.Submit submit,
      long tookMs,
      QueryAdmission.Work work,
      CompletableFuture<JobStatus> reply) {
    claim(
        by,
        submit.request().key(),
        reply,
        () -> {
          term.room.requireForAdministration();
          JobError failure = work.run(command -> term.administer(command, by));
          long now = term.engine.now();
          JobStatus status = JobStatus.bypassed(submit.request(), by, now - tookMs, now, failure);
          term.record(new Event.JobBypassed(now, status, submit.details()));
          term.answer(reply, status);
        });
  }

  void awaitEnd(Principal by, JobKey key, long waitMs, CompletableFuture<JobView> reply) {
    withJob(
        by,
        Permission.JOBS_GET,
        key,
        reply,
        job -> {
          if (waitMs == 0 || job.status().state() == JobState.DONE) {
            term.answer(reply, job);
          } else {
            term.polls.awaitEnd(key, term.engine.now() + waitMs, reply);
          }
        });
  }

  void renew(Principal by, JobKey key, long waitMs, CompletableFuture<JobView> reply) {
    withJob(
        by,
        Permission.JOBS_CREATE,
        key,
        reply,
        job -> change(ownLease(by, job), waitMs, reply, () -> term.renew(key)));
  }

  void finish(
      Principal by, JobKey key, @Nullable JobError failure, CompletableFuture<JobView> reply) {
    Command finish = new Command.Finish(key, failure);
    withJob(
        by,
        Permission.JOBS_CREATE,
        key,
        reply,
        job -> change(ownLease(by, job), 0, reply, () -> term.execute(finish, by)));
  }

  void cancel(Principal by, JobKey key, CompletableFuture<JobView> reply) {
    withJob(
        by,
        Permission.JOBS_UPDATE,
        key,
        reply,
        job -> change(job, 0, reply, () -> term.execute(new Command.Cancel(key), by)));
  }

  /** Changes an unfinished job. A finished one is answered as it is, so repeating is harmless. */
  private void change(JobView job, long waitMs, CompletableFuture<JobView> reply, Runnable change) {
    if (job.status().state() == JobState.DONE) {
      term.answer(reply, job);
    } else {
      change.run();
      awaitTurn(job.status().job().key(), waitMs, reply);
    }
  }

  private void awaitTurn(JobKey key, long waitMs, CompletableFuture<JobView> reply) {
    JobView job = requireNonNull(term.directory.inMemory(key));
    if (waitMs == 0 || job.status().state() != JobState.PENDING) {
      term.answer(reply, job);
    } else {
      term.polls.awaitTurn(key, term.engine.now() + waitMs, reply);
    }
  }

  private JobView ownLease(Principal by, JobView view) {
    Job job = view.status().job();
    term.access.requireCreator(by, job, "renew or finish it");
    if (job.kind() != JobKind.LEASE) {
      throw Refusal.invalid(
          "Job %s is a query, not a lease: it cannot be renewed or finished, only cancelled."
              .formatted(job.request().qualifiedId()));
    }
    return view;
  }

  private void claim(Principal by, JobKey key, CompletableFuture<?> reply, Runnable then) {
    term.access.require(by, Permission.JOBS_CREATE, key.project());
    term.directory.find(
        key,
        reply,
        existing -> {
          if (existing != null) {
            throw Refusal.duplicate("Job " + existing.status().job().request().qualifiedId());
          }
          then.run();
        });
  }

  /** Goes on for the job's creator, and for those who have the permission. */
  private void withJob(
      Principal by,
      Permission needed,
      JobKey key,
      CompletableFuture<JobView> reply,
      Consumer<JobView> then) {
    term.access.requireUnlessCreator(by, needed, key.project());
    term.directory.find(
        key,
        reply,
        job -> {
          if (job == null) {
            throw Refusal.notFound("Job " + key);
          }
          term.access.requireUnlessCreator(by, needed, job.status().job());
          then.accept(job);
        });
  }
}
