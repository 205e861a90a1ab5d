package io.sluice.service;

import io.sluice.engine.Engine;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.GeneratedIds;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobView;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.stats.QueueStats;
import io.sluice.stats.Snapshot;
import io.sluice.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running service: a writer that decides, a committer that stores, and a reader of history. */
public final class AdmissionService implements Admission, AutoCloseable {
  private final Store store;
  private final TimeSource time;
  private final Inbox inbox = new Inbox();
  private final Committer committer;
  private final HistoryReader history;
  private final Term term;
  private final JobRequests jobs;
  private final Writer writer;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private AdmissionService(ServiceSettings settings, Store store, TimeSource time) {
    this.store = store;
    this.time = time;
    Store.Checkpoint checkpoint = store.checkpoint();
    SteadyClock clock = new SteadyClock(time, checkpoint.time());
    Engine engine = new Engine(settings.engine(), clock.now(), checkpoint.lastSequence());
    QueueStats stats = new QueueStats(settings.stats(), engine.now());
    committer = new Committer(store, stats::commitTook, this::fail);
    history = new HistoryReader(store);
    term = new Term(engine, stats, settings.maxUnfinishedJobs(), inbox, committer, history);
    jobs = new JobRequests(term);
    writer = new Writer(inbox, clock, term, this::fail);
  }

  /**
   * Recovers the stored state, applies the declarations and starts serving. The service owns the
   * store from here on, and closes it even if it cannot start.
   *
   * @throws Refusal if a declaration cannot be applied, in which case none has been
   */
  public static AdmissionService start(ServiceSettings settings, Store store, TimeSource time) {
    AdmissionService service;
    try {
      service = new AdmissionService(settings, store, time);
      Term term = service.term;
      term.recover(store);
      new Reconciler(term.engine.catalog(), each -> term.execute(each, Principal.CONFIGURATION))
          .apply(settings.declarations());
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
    service.committer.start();
    new Thread(service::work, "sluice-writer").start();
    return service;
  }

  private void work() {
    writer.run();
    try {
      committer.finish();
      history.finish();
    } catch (InterruptedException e) {
      fail(e);
    } finally {
      store.close();
      Throwable cause = failure.get();
      if (cause == null) {
        stopped.complete(null);
      } else {
        stopped.completeExceptionally(cause);
      }
    }
  }

  /** Memory may now be ahead of the store. Stopping lets a restart begin from the truth. */
  private void fail(Throwable cause) {
    failure.compareAndSet(null, cause);
    writer.stop();
  }

  @Override
  public JobKey newJobKey(ProjectId project) {
    return new JobKey(project, GeneratedIds.next(time.wallMillis()));
  }

  @Override
  public CompletableFuture<JobView> submitNew(Principal by, Command.Submit submit, long waitMs) {
    return inbox.request(reply -> jobs.submitNew(by, submit, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> submit(Principal by, Command.Submit submit, long waitMs) {
    return inbox.request(reply -> jobs.submit(by, submit, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> job(Principal by, JobKey key) {
    return inbox.request(reply -> jobs.read(key, reply));
  }

  @Override
  public CompletableFuture<JobView> renew(Principal by, JobKey key, long waitMs) {
    return inbox.request(reply -> jobs.renew(key, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> finish(Principal by, JobKey key, @Nullable JobError error) {
    return inbox.request(reply -> jobs.execute(by, key, new Command.Finish(key, error), reply));
  }

  @Override
  public CompletableFuture<JobView> cancel(Principal by, JobKey key) {
    return inbox.request(reply -> jobs.execute(by, key, new Command.Cancel(key), reply));
  }

  @Override
  public CompletableFuture<List<Event.AdminEvent>> administer(Principal by, Command.Admin command) {
    return ask(
        () ->
            term.execute(command, by).stream()
                .filter(Event.AdminEvent.class::isInstance)
                .map(Event.AdminEvent.class::cast)
                .toList());
  }

  @Override
  public <T> CompletableFuture<T> catalog(Principal by, Function<Catalog, T> reader) {
    return ask(() -> reader.apply(term.engine.catalog()));
  }

  @Override
  public CompletableFuture<List<PoolStatus>> pools(Principal by) {
    return ask(term.engine::pools);
  }

  @Override
  public CompletableFuture<List<JobView>> poolJobs(
      Principal by, PoolId pool, long afterSequence, int pageSize) {
    return ask(() -> term.engine.jobs(pool, afterSequence, pageSize));
  }

  /** The metrics, with everything that was acknowledged before this call. */
  public CompletableFuture<Snapshot> snapshot() {
    return ask(() -> term.stats.snapshot(term.engine));
  }

  private <T> CompletableFuture<T> ask(Supplier<T> question) {
    return inbox.request(reply -> term.answer(reply, question.get()));
  }

  /** The listener gets each commit's events, in order, on the committer's thread. */
  public void onCommit(Consumer<List<Event>> listener) {
    committer.addListener(listener);
  }

  @Override
  public boolean isReady() {
    return !writer.isStopping();
  }

  /** Completes once the service has stopped; with the cause, if it was not asked to. */
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  /** Answers the open polls, commits what was decided, and closes the store. */
  @Override
  public void close() {
    writer.stop();
    stopped.exceptionally(reportedByStopped -> null).join();
  }
}
