package io.sluice.service;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.Engine;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobKey;
import io.sluice.model.JobState;
import io.sluice.model.JobView;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import io.sluice.stats.QueueStats;
import io.sluice.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Everything that the writer's thread owns: the engine, and all that follows its events. It lasts
 * for one term of leadership and can be discarded whole.
 */
final class Term {
  private static final long TICK_MS = 1_000;

  final Engine engine;
  final QueueStats stats;
  final JobDirectory directory;
  final Room room;

  private final Inbox inbox;
  private final Committer committer;
  private final Waiters waiters = new Waiters();
  private Batch batch = new Batch(1);
  private long nextTick;

  Term(
      Engine engine,
      QueueStats stats,
      int maxUnfinishedJobs,
      Inbox inbox,
      Committer committer,
      HistoryReader history) {
    this.engine = engine;
    this.stats = stats;
    this.inbox = inbox;
    this.committer = committer;
    directory = new JobDirectory(engine, history, inbox, this::run);
    room = new Room(maxUnfinishedJobs, committer::freeBytes);
  }

  void recover(Store store) {
    for (Event.AdminEvent change : store.catalog()) {
      engine.restore(change);
      stats.record(change);
    }
    store.forEachUnfinished(
        status -> {
          engine.restore(status);
          Event.JobRecovered recovered = new Event.JobRecovered(engine.now(), status);
          stats.record(recovered);
          room.record(recovered);
        });
  }

  long nextWake() {
    return Math.min(nextTick, Math.min(engine.nextWake(), waiters.nextDeadline()));
  }

  void beginTurn(long now) {
    directory.committedUpTo(committer.lastCommitted());
    follow(engine.advance(now));
    waiters.dueBy(now).forEach(this::endPoll);
    if (now >= nextTick) {
      nextTick = now + TICK_MS;
      stats.tick(engine);
      batch.housekeeping = true;
    }
  }

  /** How much this turn has yielded so far. */
  int turnSize() {
    return batch.size();
  }

  void endTurn() throws InterruptedException {
    directory.askStore();
    if (batch.size() > 0) {
      committer.submit(batch, new Store.Checkpoint(engine.now(), engine.lastSequence()));
      batch = new Batch(batch.number + 1);
    }
  }

  /** A refusal is an answer like any other. Anything else that is thrown ends the term. */
  void run(Inbox.Task task) {
    try {
      task.work().run();
    } catch (Refusal refusal) {
      batch.fail(task.reply(), refusal);
    } catch (RuntimeException | Error e) {
      task.reply().completeExceptionally(Refusals.stopping());
      throw e;
    }
  }

  List<Event> execute(Command command, Principal by) {
    List<Event> events = engine.handle(command, by);
    follow(events);
    return events;
  }

  /** The answer goes out once everything decided so far is committed. */
  <T> void answer(CompletableFuture<T> reply, T value) {
    batch.answer(reply, value);
  }

  /** Answers with a job that is in memory, as soon as it is not PENDING or the wait is over. */
  void answerAfterWait(JobKey key, long waitMs, CompletableFuture<JobView> reply) {
    JobView job = requireNonNull(directory.inMemory(key));
    if (waitMs == 0 || job.status().state() != JobState.PENDING) {
      answer(reply, job);
      return;
    }
    Waiters.Waiter waiter = waiters.add(key, reply, engine.now() + waitMs);
    renew(key);
    var unused =
        reply.whenComplete(
            (view, error) -> {
              if (reply.isCancelled()) {
                inbox.post(() -> endPoll(waiter));
              }
            });
  }

  /** Shows that an unfinished lease's holder lives. */
  void renew(JobKey key) {
    execute(new Command.Renew(key, waiters.waitFor(key)), Principal.ANONYMOUS);
  }

  /** Answers the open polls with their jobs as they stand. */
  void endPolls() {
    waiters.dueBy(Job.NEVER).forEach(this::endPoll);
  }

  /** Fails every request that has not been handed to the committer. */
  void abandon() {
    batch.abandon();
    directory.abandon();
    waiters
        .dueBy(Job.NEVER)
        .forEach(each -> each.reply().completeExceptionally(Refusals.stopping()));
  }

  private void endPoll(Waiters.Waiter waiter) {
    if (waiters.remove(waiter)) {
      renew(waiter.key());
      answerAfterWait(waiter.key(), 0, waiter.reply());
    }
  }

  private void follow(List<Event> events) {
    for (Event event : events) {
      batch.events.add(event);
      stats.record(event);
      if (event instanceof Event.JobEvent change) {
        room.record(change);
      }
      if (event instanceof Event.JobEnded ended) {
        directory.ended(ended.status(), batch.number);
      }
    }
    // Only now can every job that these events touched be found as it is.
    for (Event event : events) {
      if (event instanceof Event.JobStarted || event instanceof Event.JobEnded) {
        JobKey key = ((Event.JobEvent) event).status().job().key();
        waiters.removeAll(key).forEach(waiter -> answerAfterWait(key, 0, waiter.reply()));
      }
    }
  }
}
