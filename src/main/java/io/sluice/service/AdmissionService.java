package io.sluice.service;

import io.sluice.access.Access;
import io.sluice.access.Permission;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.GeneratedIds;
import io.sluice.model.JobError;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobPage;
import io.sluice.model.JobRecord;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.stats.Snapshot;
import io.sluice.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The service. It exists before it {@linkplain #lead leads}, so that everything around it can be
 * wired and listening first; until then it refuses requests as unavailable.
 */
public final class AdmissionService implements QueryAdmission, AutoCloseable {
  private final ServiceSettings settings;
  private final SteadyClock clock;
  private final List<Consumer<List<Event>>> listeners = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile @Nullable Leadership leadership;
  private Command.SetBackendLimit backendLimit = new Command.SetBackendLimit(0);

  public AdmissionService(ServiceSettings settings, SteadyClock clock) {
    this.settings = settings;
    this.clock = clock;
    listeners.add(AuditLog::committed);
  }

  /**
   * Recovers the stored state, applies the declarations and starts serving. The service owns the
   * store from here on, and closes it even if it cannot start.
   *
   * @throws Refusal if a declaration cannot be applied, in which case none has been
   */
  public synchronized void lead(Store store) {
    Leadership next;
    try {
      next =
          new Leadership(
              settings, store, clock, events -> listeners.forEach(each -> each.accept(events)));
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
    next.term.setBackendLimit(backendLimit);
    leadership = next;
    next.start(stopped);
  }

  @Override
  public JobKey newJobKey(ProjectId project) {
    return new JobKey(project, GeneratedIds.next(clock.now()));
  }

  @Override
  public CompletableFuture<JobView> submitNew(Principal by, Command.Submit submit, long waitMs) {
    return request((leader, reply) -> leader.jobs.submitNew(by, submit, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> submit(Principal by, Command.Submit submit, long waitMs) {
    return request((leader, reply) -> leader.jobs.submit(by, submit, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> job(Principal by, JobKey key) {
    return awaitEnd(by, key, 0);
  }

  @Override
  public CompletableFuture<JobView> awaitEnd(Principal by, JobKey key, long waitMs) {
    return request((leader, reply) -> leader.jobs.awaitEnd(by, key, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> renew(Principal by, JobKey key, long waitMs) {
    return request((leader, reply) -> leader.jobs.renew(by, key, waitMs, reply));
  }

  @Override
  public CompletableFuture<JobView> finish(Principal by, JobKey key, @Nullable JobError failure) {
    return request((leader, reply) -> leader.jobs.finish(by, key, failure, reply));
  }

  @Override
  public CompletableFuture<JobView> cancel(Principal by, JobKey key) {
    return request((leader, reply) -> leader.jobs.cancel(by, key, reply));
  }

  @Override
  public CompletableFuture<JobStatus> bypassQueue(
      Principal by, Command.Submit submit, long tookMs, Work work) {
    return request((leader, reply) -> leader.jobs.bypassQueue(by, submit, tookMs, work, reply));
  }

  @Override
  public CompletableFuture<List<Command.Admin>> authorize(
      Principal by, List<Command.Admin> commands) {
    return ask(term -> {
      commands.forEach(each -> access().requireToAdminister(by, each, term.engine.catalog()));
      return commands;
    });
  }

  @Override
  public void queryEnded(Command.Finish finish) {
    post(term -> term.execute(finish, Principal.ANONYMOUS));
  }

  @Override
  public synchronized void setBackendLimit(Command.SetBackendLimit limit) {
    backendLimit = limit;
    post(term -> term.setBackendLimit(limit));
  }

  @Override
  public CompletableFuture<JobRecord> withDetails(JobStatus status) {
    return read(
        status.job().project(),
        store ->
            new JobRecord(
                status,
                store
                    .details(status.job())
                    .orElseThrow(() -> Refusal.notFound("Job " + status.job().key()))));
  }

  @Override
  public CompletableFuture<JobPage> list(Principal by, JobFilter filter) {
    return ask(
            term -> {
              access().requireToList(by, filter);
              return term.engine.jobs(filter, filter.pageSize() + 1);
            })
        .thenCompose(unfinished -> read(filter.project(), store -> store.list(filter, unfinished)));
  }

  @Override
  public CompletableFuture<List<Event.AdminEvent>> administer(Principal by, Command.Admin command) {
    return ask(term -> {
      term.room.requireForAdministration();
      return term.administer(command, by);
    });
  }

  @Override
  public <T> CompletableFuture<T> catalog(Principal by, Function<Catalog, T> reader) {
    return ask(term -> reader.apply(access().guard(by, term.engine.catalog())));
  }

  @Override
  public CompletableFuture<List<PoolStatus>> pools(Principal by) {
    return ask(term ->
        term.engine.pools().stream().filter(pool -> access().showsPool(by, pool.id())).toList());
  }

  @Override
  public CompletableFuture<List<JobView>> poolJobs(
      Principal by, PoolId pool, long afterSequence, int pageSize) {
    return ask(term -> {
      access().require(by, Permission.JOBS_LIST_ALL, pool.project());
      return term.engine.jobs(pool, afterSequence, pageSize);
    });
  }

  /** The metrics, with everything that was acknowledged before this call. */
  public CompletableFuture<Snapshot> snapshot() {
    return ask(term -> term.stats.snapshot(term.engine));
  }

  @Override
  public void onCommit(Consumer<List<Event>> listener) {
    listeners.add(listener);
  }

  @Override
  public Access access() {
    return settings.access();
  }

  @Override
  public boolean isReady() {
    Leadership leader = leadership;
    return leader != null && !leader.isStopping();
  }

  /** Completes once the service has stopped; with the cause, if it was not asked to. */
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  /** Answers the open polls, commits what was decided, and closes the store. */
  @Override
  public void close() {
    Leadership leader = leadership;
    if (leader != null) {
      leader.stop();
      stopped.exceptionally(reportedByStopped -> null).join();
    }
  }

  private <T> CompletableFuture<T> ask(Function<Term, T> question) {
    return request((leader, reply) -> leader.term.answer(reply, question.apply(leader.term)));
  }

  private <T> CompletableFuture<T> request(BiConsumer<Leadership, CompletableFuture<T>> work) {
    return asLeader(leader -> leader.inbox.request(reply -> work.accept(leader, reply)));
  }

  private <T> CompletableFuture<T> read(ProjectId owner, Function<Store, T> question) {
    return asLeader(leader -> leader.history.read(owner, question));
  }

  private <T> CompletableFuture<T> asLeader(Function<Leadership, CompletableFuture<T>> work) {
    Leadership leader = leadership;
    return leader == null
        ? CompletableFuture.failedFuture(Refusals.starting())
        : work.apply(leader);
  }

  private void post(Consumer<Term> work) {
    Leadership leader = leadership;
    if (leader != null) {
      leader.inbox.post(() -> work.accept(leader.term));
    }
  }
}
