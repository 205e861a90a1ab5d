package io.sluice.service;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobKey;
import io.sluice.model.JobView;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The open long polls. A lease's holder waits for its turn, and shows by waiting that it lives; an
 * observer waits for the job's end, and shows nothing.
 */
final class Polls {
  /** What polls need of the term. */
  interface Host {
    /** Answers with the job as it now stands. */
    void answer(JobKey key, CompletableFuture<JobView> reply);

    void renew(JobKey key);
  }

  private final Host host;
  private final Inbox inbox;
  private final Waiters holders = new Waiters();
  private final Waiters observers = new Waiters();

  Polls(Host host, Inbox inbox) {
    this.host = host;
    this.inbox = inbox;
  }

  void awaitTurn(JobKey key, long deadline, CompletableFuture<JobView> reply) {
    open(holders, key, deadline, reply);
    host.renew(key);
  }

  void awaitEnd(JobKey key, long deadline, CompletableFuture<JobView> reply) {
    open(observers, key, deadline, reply);
  }

  boolean holderIsPolling(JobKey key) {
    return holders.waitFor(key);
  }

  long nextDeadline() {
    return Math.min(holders.nextDeadline(), observers.nextDeadline());
  }

  /** A poll lasts as long as it asked to, whatever time the clock skips. */
  void skip(long millis) {
    holders.postponeAll(millis);
    observers.postponeAll(millis);
  }

  /** Answers the polls that the event satisfies. */
  void follow(Event event) {
    if (event instanceof Event.JobStarted started) {
      answerAll(holders, started.status().job().key());
    } else if (event instanceof Event.JobEnded ended) {
      answerAll(holders, ended.status().job().key());
      answerAll(observers, ended.status().job().key());
    }
  }

  /** Answers the polls that have run out by then. */
  void endDueBy(long time) {
    holders.dueBy(time).forEach(waiter -> end(holders, waiter));
    observers.dueBy(time).forEach(waiter -> end(observers, waiter));
  }

  void abandon() {
    Stream.of(holders, observers)
        .flatMap(waiters -> waiters.dueBy(Job.NEVER).stream())
        .forEach(waiter -> waiter.reply().completeExceptionally(Refusals.stopping()));
  }

  private void open(Waiters waiters, JobKey key, long deadline, CompletableFuture<JobView> reply) {
    Waiters.Waiter waiter = waiters.add(key, reply, deadline);
    var _ =
        reply.whenComplete((view, error) -> {
          if (reply.isCancelled()) {
            inbox.post(() -> end(waiters, waiter));
          }
        });
  }

  private void answerAll(Waiters waiters, JobKey key) {
    waiters.removeAll(key).forEach(waiter -> host.answer(key, waiter.reply()));
  }

  private void end(Waiters waiters, Waiters.Waiter waiter) {
    if (waiters.remove(waiter)) {
      if (waiters == holders) {
        host.renew(waiter.key());
      }
      host.answer(waiter.key(), waiter.reply());
    }
  }
}
