package io.sluice.service;

import static java.util.Objects.requireNonNull;

import io.sluice.engine.Engine;
import io.sluice.model.JobKey;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds any job by its key, and so owns job ids: in the engine, among those whose end is not yet
 * committed, or in the store.
 *
 * <p>While the store is being asked about a key, every request for that key lines up behind the
 * first, and all go on in one turn when the answer comes. That is what claims an id: of two
 * submissions, the second sees what the first did.
 */
final class JobDirectory {
  /** What to do with the job, or with null if there is none. */
  interface Continuation {
    void resume(@Nullable JobView job);
  }

  private record Asker(CompletableFuture<?> reply, Continuation then) {}

  private record Ended(JobStatus status, long turn) {}

  private final Engine engine;
  private final HistoryReader history;
  private final Inbox inbox;
  private final Consumer<Inbox.Task> runner;
  private final Map<JobKey, Ended> justEnded = new LinkedHashMap<>();
  private final Map<JobKey, List<Asker>> askers = new HashMap<>();
  private List<JobKey> toAsk = new ArrayList<>();
  private boolean asking;

  JobDirectory(Engine engine, HistoryReader history, Inbox inbox, Consumer<Inbox.Task> runner) {
    this.engine = engine;
    this.history = history;
    this.inbox = inbox;
    this.runner = runner;
  }

  /** Continues at once if the job is in memory, and otherwise in a later turn. */
  void find(JobKey key, CompletableFuture<?> reply, Continuation then) {
    JobView job = inMemory(key);
    if (job != null) {
      then.resume(job);
      return;
    }
    List<Asker> line = askers.computeIfAbsent(key, _ -> new ArrayList<>(1));
    if (line.isEmpty()) {
      toAsk.add(key);
    }
    line.add(new Asker(reply, then));
  }

  /** A job that is unfinished or has ended in this turn is always here. */
  @Nullable JobView inMemory(JobKey key) {
    JobView live = engine.job(key);
    if (live != null) {
      return live;
    }
    Ended ended = justEnded.get(key);
    return ended == null ? null : JobView.ended(ended.status);
  }

  void ended(JobStatus status, long turn) {
    justEnded.put(status.job().key(), new Ended(status, turn));
  }

  /** Lets go of the jobs that the store can now find. */
  void committedUpTo(long turn) {
    Iterator<Ended> oldestFirst = justEnded.values().iterator();
    while (oldestFirst.hasNext() && oldestFirst.next().turn <= turn) {
      oldestFirst.remove();
    }
  }

  /** Sends the open questions together, unless earlier ones are still out. */
  void askStore() {
    if (asking || toAsk.isEmpty()) {
      return;
    }
    List<JobKey> keys = toAsk;
    toAsk = new ArrayList<>();
    asking = true;
    var _ =
        history
            .read(this, store -> store.findFinished(keys))
            .whenComplete((found, error) -> inbox.post(() -> resume(keys, found)));
  }

  void abandon() {
    askers.values().stream()
        .flatMap(List::stream)
        .forEach(asker -> asker.reply.completeExceptionally(Refusals.stopping()));
  }

  private void resume(List<JobKey> keys, @Nullable Map<JobKey, JobStatus> found) {
    asking = false;
    for (JobKey key : keys) {
      for (Asker asker : requireNonNull(askers.get(key))) {
        runner.accept(new Inbox.Task(asker.reply, () -> asker.then.resume(current(key, found))));
      }
      askers.remove(key);
    }
  }

  private @Nullable JobView current(JobKey key, @Nullable Map<JobKey, JobStatus> found) {
    if (found == null) {
      throw Refusals.historyUnreadable();
    }
    JobStatus stored = found.get(key);
    return stored == null ? inMemory(key) : JobView.ended(stored);
  }
}
