package io.sluice.engine;

import io.sluice.backend.Backend;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.QueueAllowance;
import io.sluice.model.QueueState;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides who runs. Confined to one thread; reads no clock and does no I/O.
 *
 * <p>The caller restores what was stored, and from then on calls {@link #advance} before each run
 * of commands and no later than {@link #nextWake}. Nothing starts before the first advance.
 */
public final class Engine implements QueueState {
  private final EngineSettings settings;
  private final Step step;
  private final BackendLine backend = new BackendLine();
  private final CatalogState catalog;
  private final Pools pools;
  private final Tenants tenants;
  private final Jobs jobs;
  private final Dispatcher dispatcher;
  private final Administration administration;
  private final Readings readings;

  /**
   * Makes an empty engine, whose backend has no places yet.
   *
   * @param lastSequence the {@link #lastSequence} of the engine before it, or 0
   */
  public Engine(EngineSettings settings, long now, long lastSequence) {
    this.settings = settings;
    step = new Step(now, lastSequence);
    catalog = new CatalogState(settings.hierarchy());
    pools = new Pools(settings, backend);
    tenants = new Tenants(pools);
    jobs = new Jobs(step, tenants);
    dispatcher = new Dispatcher(step, jobs, backend);
    administration =
        new Administration(step, settings.hierarchy(), catalog, pools, tenants, dispatcher);
    readings = new Readings(step, settings);
  }

  /** Restores a reservation, an assignment or an option. These come before the jobs. */
  public void restore(Event.AdminEvent event) {
    administration.apply(event);
  }

  /** Restores an unfinished job. */
  public void restore(JobStatus job) {
    Pool pool = pools.at(job.placement());
    jobs.restore(job, pool);
    dispatcher.unsettle(pool);
  }

  /**
   * Moves time on, never back: expires what is due and then fills free places. One call ends or
   * starts a few hundred jobs at most; if there are more, {@link #nextWake} is now.
   */
  public List<Event> advance(long now) {
    step.now = Math.max(step.now, now);
    for (int budget = Step.BUDGET; budget > 0; budget--) {
      LiveJob overdue = jobs.nextOverdue();
      if (overdue == null) {
        break;
      }
      dispatcher.unsettle(overdue.queue().pool);
      jobs.expire(overdue);
    }
    dispatcher.wake();
    dispatcher.settle();
    tenants.retireIdle(step.now);
    return step.takeEvents();
  }

  /**
   * Says that so much of the time up to the next advance has not passed for the holders of leases,
   * as when the clock is set forward. It counts toward deadlines, and not as silence.
   */
  public void skip(long millis) {
    step.skipped += millis;
  }

  /** When {@link #advance} next has work to do, if no command comes first. */
  public long nextWake() {
    return Math.min(jobs.nextDeadline(), Math.min(dispatcher.nextWake(), tenants.nextRetirement()));
  }

  /**
   * Carries out a command at the time of the last advance, and returns what happened, in order.
   *
   * @throws Refusal if the command cannot be carried out, in which case nothing has changed
   */
  public List<Event> handle(Command command, Principal by) {
    switch (command) {
      case Command.Submit submit -> submit(submit, by);
      case Command.Finish finish -> change(finish.key(), job -> jobs.finish(job, finish));
      case Command.Renew renew -> change(renew.key(), job -> jobs.renew(job, renew.polling()));
      case Command.Cancel cancel ->
          change(cancel.key(), job -> jobs.stop(job, EndReason.CANCELLED));
      case Command.SetBackendLimit set -> backend.setLimit(set.limit());
      case Command.Admin admin -> administration.handle(admin, by);
    }
    // While behind, only advance works off the backlog; otherwise every command would pay for it.
    if (!dispatcher.isBehind()) {
      dispatcher.settle();
    }
    return step.takeEvents();
  }

  private void submit(Command.Submit command, Principal by) {
    JobRequest request = command.request();
    if (jobs.find(request.key()) != null) {
      throw Refusal.duplicate("Job " + request.qualifiedId());
    }
    RegionalProject project = request.regionalProject();
    Tenant tenant = tenants.find(project);
    Route route = catalog.routeOf(project, tenant);
    Pool pool = poolFor(project, route.placement());
    QueueAllowance allowance = allowance(tenant, route, request.priority());
    Event.RejectReason cannotWait = allowance.rejection();
    boolean hasPlace =
        pool.meter.barrier(request.priority(), step.now) == null
            && (request.kind() == JobKind.LEASE || backend.hasRoom());
    if (!hasPlace && cannotWait != null) {
      step.emit(new Event.JobRejected(step.now, request, pool.placement.pool(), cannotWait));
      return;
    }
    // During a mass change a free place may be owed to an earlier job, so whoever can wait does.
    boolean startsAtOnce = hasPlace && (cannotWait != null || !dispatcher.isBehind());
    Job job = new Job(step.nextSequence(), request, by, step.now, allowance.timeout());
    // One more job in the queue of a full pool changes neither who runs nor why the others wait.
    if (pool.pending.total() == 0 || !pool.meter.isFull()) {
      dispatcher.unsettle(pool);
    }
    jobs.accept(job, command.details(), pool, startsAtOnce);
  }

  private Pool poolFor(RegionalProject project, Placement placement) {
    if (placement.pool() instanceof PoolId.OnDemand && settings.onDemandSlots() == 0) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          ("Project %s is assigned to no reservation in %s, and this service has no on-demand"
                  + " capacity (capacity.on_demand_slots is 0).")
              .formatted(project.project(), project.location()));
    }
    return pools.at(placement);
  }

  /** Deadlines that have passed go first, even if a mass expiry has yet to reach this job. */
  private void change(JobKey key, Consumer<LiveJob> change) {
    LiveJob job = jobs.find(key);
    if (job == null) {
      throw Refusal.notFound("Job " + key);
    }
    dispatcher.unsettle(job.queue().pool);
    while (job != null && job.dueAt <= step.now) {
      jobs.expire(job);
      job = jobs.find(key);
    }
    if (job != null) {
      change.accept(job);
    }
  }

  /** An unfinished job; null for any other. */
  public @Nullable JobView job(JobKey key) {
    LiveJob job = jobs.find(key);
    return job == null ? null : readings.view(job);
  }

  /** A page of a pool's jobs by sequence number, with those of its deleted namesakes. */
  public List<JobView> jobs(PoolId id, long afterSequence, int pageSize) {
    List<Pool> named = pools.named(id).stream().filter(Pool::isShown).toList();
    if (named.isEmpty() && id instanceof ReservationId) {
      throw Refusal.notFound("Reservation " + id);
    }
    return readings.page(named, afterSequence, pageSize);
  }

  /** The first unfinished jobs that a filter wants, newest first. */
  public List<JobStatus> jobs(JobFilter filter, int most) {
    return Readings.listing(tenants.of(filter.project()), filter, most);
  }

  public Catalog catalog() {
    return catalog;
  }

  /** The last number given to a job, a reservation or an assignment. */
  public long lastSequence() {
    return step.lastSequence;
  }

  @Override
  public long now() {
    return step.now;
  }

  @Override
  public List<PoolStatus> pools() {
    return pools.all().stream().filter(Pool::isShown).map(readings::status).toList();
  }

  @Override
  public PoolStatus emptyPool(PoolId id) {
    return readings.status(pools.at(new Placement(id, 0)));
  }

  @Override
  public PerPriority<QueueAllowance> allowance(RegionalProject project) {
    Tenant tenant = tenants.find(project);
    Route route = catalog.routeOf(project, tenant);
    return PerPriority.of(priority -> allowance(tenant, route, priority));
  }

  private QueueAllowance allowance(@Nullable Tenant tenant, Route route, Priority priority) {
    return new QueueAllowance(
        tenant == null ? 0 : tenant.pending.of(priority),
        settings.queueLimits().get(priority),
        route.timeouts().get(priority));
  }

  @Override
  public int slotsPerJob() {
    return settings.slotsPerJob();
  }

  @Override
  public Backend backend() {
    return backend.status();
  }
}
