package io.sluice.watch;

import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueAllowance;
import io.sluice.model.QueueState;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.model.WaitReason;
import io.sluice.stats.WatchStats;
import io.sluice.stats.WatchedState;
import io.sluice.watch.google.AdminCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The queues at one moment, put together from the projects' last polls. */
final class Survey implements WatchedState {
  /** What outlives a survey. */
  record Sources(
      AdminProjects admins,
      Timeouts timeouts,
      ObservedLimits limits,
      PerPriority<Integer> queueLimits) {}

  private final Sources sources;
  private final Map<ProjectId, WatchedProject> watched;
  private final PoolUsers users;
  private final long now;
  private final List<PoolStatus> pools = new ArrayList<>();

  Survey(Sources sources, Map<ProjectId, WatchedProject> watched, PoolUsers users, long now) {
    this.sources = sources;
    this.watched = watched;
    this.users = users;
    this.now = now;
    users.pools().stream().filter(id -> !users.isUnwatched(id)).map(this::read).forEach(pools::add);
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public List<PoolStatus> pools() {
    return pools;
  }

  @Override
  public PoolStatus emptyPool(PoolId id) {
    return read(id);
  }

  @Override
  public PerPriority<QueueAllowance> allowance(RegionalProject project) {
    return PerPriority.of(priority -> allowance(project, priority));
  }

  @Override
  public int slotsPerJob() {
    return PoolStatus.UNKNOWN;
  }

  @Override
  public QueueState.Backend backend() {
    return new QueueState.Backend(PoolStatus.UNKNOWN, PoolStatus.UNKNOWN);
  }

  @Override
  public WatchedState.Sight sight(PoolId pool) {
    return users.sight(pool);
  }

  @Override
  public boolean isFresh(RegionalProject project) {
    WatchedProject known = watched.get(project.project());
    return known != null && known.isFresh(project.location(), now);
  }

  @Override
  public List<PoolId> unwatchedPools() {
    return users.pools().stream().filter(users::isUnwatched).toList();
  }

  private PoolStatus read(PoolId id) {
    List<PoolStatus.ProjectShare> shares = new ArrayList<>();
    List<PerPriority<PoolStatus.Load>> loads = new ArrayList<>();
    Headcount all = Headcount.NONE;
    for (WatchedProject project : users.watchedIn(id)) {
      if (project.isFresh(id.location(), now)) {
        PerPriority<Headcount> count = PerPriority.of(priority -> count(project, id, priority));
        RegionalProject where = new RegionalProject(project.id, id.location());
        PerPriority<PoolStatus.Load> load =
            PerPriority.of(priority -> load(count.get(priority), allowance(where, priority)));
        Headcount both = count.interactive().plus(count.batch());
        if (both.running() + both.pending() > 0) {
          shares.add(new PoolStatus.ProjectShare(project.id, load, PoolStatus.UNKNOWN));
        }
        loads.add(load);
        all = all.plus(both);
      }
    }
    AdminCalls.Terms terms =
        id instanceof ReservationId reservation ? sources.admins.terms().get(reservation) : null;
    int noTerms = id instanceof ReservationId ? PoolStatus.UNKNOWN : 0;
    int target = terms == null ? noTerms : terms.target();
    // Where nothing runs, a job waits for something other than a place.
    Set<WaitReason> reasons =
        all.heldBack() && all.running() > 0 && sight(id) == WatchedState.Sight.COMPLETE
            ? Set.of(sources.limits.full(id, all.running(), target, now))
            : Set.of();
    return new PoolStatus(
        id,
        false,
        sources.limits.of(id, all.running(), target, now),
        new PoolStatus.Slots(
            terms == null ? PoolStatus.UNKNOWN : terms.slots(), PoolStatus.UNKNOWN),
        PerPriority.of(priority -> sum(loads.stream().map(load -> load.get(priority)).toList())),
        reasons,
        shares);
  }

  /** A project in which nothing waits does not make the share of the timeout unknown. */
  private static PoolStatus.Load sum(List<PoolStatus.Load> loads) {
    PoolStatus.Load sum = loads.stream().reduce(PoolStatus.Load.NONE, PoolStatus.Load::plus);
    double timeoutUsed =
        loads.stream()
            .filter(load -> load.pending() > 0 || PoolStatus.isKnown(load.timeoutUsed()))
            .mapToDouble(PoolStatus.Load::timeoutUsed)
            .max()
            .orElse(Double.NaN);
    return new PoolStatus.Load(
        sum.running(), sum.pending(), sum.oldestWaitMs(), timeoutUsed, sum.queueFill());
  }

  private PoolStatus.Load load(Headcount count, QueueAllowance queue) {
    long waitMs = Math.max(0, now - count.oldestCreatedAt());
    QueueTimeout timeout = queue.knownTimeout();
    double timeoutUsed =
        timeout == null || !timeout.allowsQueueing()
            ? Double.NaN
            : Math.min(1, (double) waitMs / timeout.millis());
    return new PoolStatus.Load(
        count.running(),
        count.pending(),
        waitMs,
        timeoutUsed,
        count.pending() == 0 ? 0 : queue.fill());
  }

  private QueueAllowance allowance(RegionalProject project, Priority priority) {
    WatchedProject known = watched.get(project.project());
    int pending =
        known == null
            ? 0
            : known.pools().stream()
                .filter(pool -> pool.location().equals(project.location()))
                .mapToInt(pool -> count(known, pool, priority).pending())
                .sum();
    return new QueueAllowance(
        pending, sources.queueLimits.get(priority), sources.timeouts.of(project, priority));
  }

  private static Headcount count(WatchedProject project, PoolId pool, Priority priority) {
    return project
        .counts()
        .getOrDefault(new WatchStats.Line(project.id, pool, priority), Headcount.NONE);
  }
}
