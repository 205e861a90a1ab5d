package io.sluice.service;

import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobView;
import io.sluice.model.PoolId;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What clients ask about single jobs. Runs on the writer's thread. */
final class JobRequests {
  private final Term term;

  JobRequests(Term term) {
    this.term = term;
  }

  void submit(Principal by, Command.Submit submit, long waitMs, CompletableFuture<JobView> reply) {
    term.directory.find(
        submit.request().key(),
        reply,
        existing -> {
          if (existing != null) {
            throw Refusal.duplicate("Job " + existing.status().job().request().qualifiedId());
          }
          submitNew(by, submit, waitMs, reply);
        });
  }

  void submitNew(
      Principal by, Command.Submit submit, long waitMs, CompletableFuture<JobView> reply) {
    JobRequest request = submit.request();
    Refusal noRoom = term.room.refusalFor(request.key());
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
    term.answerAfterWait(request.key(), waitMs, reply);
  }

  void read(JobKey key, CompletableFuture<JobView> reply) {
    withJob(key, reply, job -> term.answer(reply, job));
  }

  void renew(JobKey key, long waitMs, CompletableFuture<JobView> reply) {
    change(key, waitMs, reply, () -> term.renew(key));
  }

  void execute(Principal by, JobKey key, Command command, CompletableFuture<JobView> reply) {
    change(key, 0, reply, () -> term.execute(command, by));
  }

  /** Changes an unfinished job. A finished one is answered as it is, so repeating is harmless. */
  private void change(JobKey key, long waitMs, CompletableFuture<JobView> reply, Runnable change) {
    withJob(
        key,
        reply,
        job -> {
          if (job.status().state() == JobState.DONE) {
            term.answer(reply, job);
          } else {
            change.run();
            term.answerAfterWait(key, waitMs, reply);
          }
        });
  }

  private void withJob(JobKey key, CompletableFuture<JobView> reply, Consumer<JobView> then) {
    term.directory.find(
        key,
        reply,
        job -> {
          if (job == null) {
            throw Refusal.notFound("Job " + key);
          }
          then.accept(job);
        });
  }
}
