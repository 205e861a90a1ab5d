package io.sluice.service;

import io.sluice.engine.Engine;
import io.sluice.model.Event;
import io.sluice.model.Principal;
import io.sluice.stats.QueueStats;
import io.sluice.store.SlotSettings;
import io.sluice.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One term's threads, from recovery until it is told to stop or something fails. */
final class Leadership {
  final Inbox inbox = new Inbox();
  final HistoryReader history;
  final Term term;
  final JobRequests jobs;

  private final Store store;
  private final Committer committer;
  private final Writer writer;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** Recovers the stored state and applies the declarations. Nothing is committed yet. */
  Leadership(
      ServiceSettings settings, Store store, SteadyClock clock, Consumer<List<Event>> onCommit) {
    this.store = store;
    Store.Checkpoint checkpoint = store.checkpoint();
    long now = clock.resumeAt(checkpoint.time());
    Engine engine = new Engine(settings.engine(), now, checkpoint.lastSequence());
    QueueStats stats = new QueueStats(settings.stats(), engine.now());
    committer = new Committer(store, stats::commitTook, onCommit, this::fail);
    history = new HistoryReader(store);
    term = new Term(engine, stats, settings, inbox, committer, history);
    jobs = new JobRequests(term);
    writer = new Writer(inbox, clock, term, this::fail);

    store.startWith(
        new SlotSettings(
            engine.now(), settings.engine().slotsPerJob(), settings.engine().committedSlots()));
    term.recover(store);
    new Reconciler(engine.catalog(), command -> term.execute(command, Principal.CONFIGURATION))
        .apply(settings.declarations());
    term.begin(clock.read());
  }

  /** Starts working. {@code ended} completes once the store is closed; with the cause, if any. */
  void start(CompletableFuture<Void> ended) {
    committer.start();
    new Thread(() -> work(ended), "sluice-writer").start();
  }

  boolean isStopping() {
    return writer.isStopping();
  }

  void stop() {
    writer.stop();
  }

  private void work(CompletableFuture<Void> ended) {
    try {
      writer.run();
      committer.finish();
      history.finish();
    } catch (InterruptedException | RuntimeException | Error e) {
      fail(e);
    } finally {
      store.close();
      Throwable cause = failure.get();
      if (cause == null) {
        ended.complete(null);
      } else {
        ended.completeExceptionally(cause);
      }
    }
  }

  /** Memory may now be ahead of the store. Stopping lets a restart begin from the truth. */
  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    writer.stop();
  }
}
