package io.sluice.service;

import static java.util.Objects.requireNonNull;

import io.sluice.access.Access;
import io.sluice.engine.Engine;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Principal;
import io.sluice.model.Progress;
import io.sluice.model.Refusal;
import io.sluice.stats.QueueStats;
import io.sluice.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Everything that the writer's thread owns: the engine, and all that follows its events. It lasts
 * for one term of leadership and can be discarded whole.
 */
final class Term implements Polls.Host {
  private static final long TICK_MS = 1_000;

  final Engine engine;
  final QueueStats stats;
  final JobDirectory directory;
  final Polls polls;
  final Room room;
  final ProjectQuotas quotas;
  final Access access;

  private final Committer committer;
  private Decisions decided = new Decisions(1);
  private long nextTick;
  private long skipped;

  Term(
      Engine engine,
      QueueStats stats,
      ServiceSettings settings,
      Inbox inbox,
      Committer committer,
      HistoryReader history) {
    this.engine = engine;
    this.stats = stats;
    access = settings.access();
    this.committer = committer;
    directory = new JobDirectory(engine, history, inbox, this::run);
    polls = new Polls(this, inbox);
    quotas = new ProjectQuotas(settings);
    room = new Room(settings.maxUnfinishedJobs(), committer::freeBytes);
  }

  void recover(Store store) {
    for (Event.AdminEvent change : store.catalog()) {
      engine.restore(change);
      stats.record(change);
      quotas.record(change);
    }
    store.forEachUnfinished(this::recover);
  }

  private void recover(JobStatus stored) {
    Progress.Running run = stored.job().kind() == JobKind.QUERY ? stored.run() : null;
    JobStatus status =
        run == null ? stored : new JobStatus(stored.job(), stored.placement(), run.triedAgain());
    Event.JobRecovered recovered = new Event.JobRecovered(engine.now(), status);
    engine.restore(status);
    stats.record(recovered);
    room.record(recovered);
    quotas.record(recovered);
    if (run != null) {
      // The try is stored first, so a query that kills the process cannot do so for ever.
      decided.events.add(recovered);
    }
  }

  long nextWake() {
    return Math.min(nextTick, Math.min(engine.nextWake(), polls.nextDeadline()));
  }

  /** Holders could not renew while the store was read, so that time is not silence. */
  void begin(SteadyClock.Reading clock) {
    skipped = clock.skipped();
    engine.skip(clock.now() - engine.now());
  }

  void beginTurn(SteadyClock.Reading clock) {
    long now = clock.now();
    engine.skip(clock.skipped() - skipped);
    polls.skip(clock.skipped() - skipped);
    skipped = clock.skipped();
    directory.committedUpTo(committer.lastCommitted());
    follow(engine.advance(now));
    polls.endDueBy(now);
    if (now >= nextTick) {
      nextTick = now + TICK_MS;
      stats.tick(engine);
      quotas.tick(now);
      decided.housekeeping = true;
    }
  }

  /** How much this turn has yielded so far. */
  int turnSize() {
    return decided.size();
  }

  void endTurn() throws InterruptedException {
    directory.askStore();
    if (decided.size() > 0) {
      decided.inMassChange = engine.nextWake() <= engine.now();
      committer.submit(decided, new Store.Checkpoint(engine.now(), engine.lastSequence()));
      decided = new Decisions(decided.number + 1);
    }
  }

  /** A refusal is an answer like any other. Anything else that is thrown ends the term. */
  void run(Inbox.Task task) {
    try {
      task.work().run();
    } catch (Refusal refusal) {
      decided.fail(task.reply(), refusal);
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

  List<Event.AdminEvent> administer(Command.Admin command, Principal by) {
    access.requireToAdminister(by, command, engine.catalog());
    quotas.requireRoomFor(command);
    return execute(command, by).stream()
        .filter(Event.AdminEvent.class::isInstance)
        .map(Event.AdminEvent.class::cast)
        .toList();
  }

  void setBackendLimit(Command.SetBackendLimit limit) {
    execute(limit, Principal.ANONYMOUS);
    stats.backendLimitIs(limit.limit());
  }

  /** Stores a job that never met the engine. */
  void record(Event.JobBypassed event) {
    decided.events.add(event);
    directory.ended(event.status(), decided.number);
  }

  /** The answer goes out once everything decided so far is committed. */
  <T> void answer(CompletableFuture<T> reply, T value) {
    decided.answer(reply, value);
  }

  @Override
  public void answer(JobKey key, CompletableFuture<JobView> reply) {
    answer(reply, requireNonNull(directory.inMemory(key)));
  }

  @Override
  public void renew(JobKey key) {
    execute(new Command.Renew(key, polls.holderIsPolling(key)), Principal.ANONYMOUS);
  }

  /** Fails every request that has not been handed to the committer. */
  void abandon() {
    decided.abandon();
    directory.abandon();
    polls.abandon();
  }

  private void follow(List<Event> events) {
    for (Event event : events) {
      decided.events.add(event);
      stats.record(event);
      quotas.record(event);
      if (event instanceof Event.JobEvent change) {
        room.record(change);
      }
      if (event instanceof Event.JobEnded ended) {
        directory.ended(ended.status(), decided.number);
      }
    }
    // Only now can every job that these events touched be found as it is.
    events.forEach(polls::follow);
  }
}
