package io.sluice.engine;

import io.sluice.model.Edition;
import io.sluice.model.Job;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pools and the active projects. Both come into being on first use and go when long idle. */
final class Pools {
  private static final long IDLE_RETENTION_MS = Duration.ofMinutes(15).toMillis();
  private static final int MOST_IDLE_QUEUES = 20_000;

  private record GroupId(RegionalProject admin, Edition edition) {}

  private final EngineSettings settings;
  private final BackendLine backend;
  private final Map<Placement, Pool> pools = new LinkedHashMap<>();
  private final Map<GroupId, Group> groups = new HashMap<>();
  private final Map<RegionalProject, Tenant> tenants = new LinkedHashMap<>();
  private final Set<ProjectQueue> idleOldestFirst = new LinkedHashSet<>();
  private final PastTurns pastTurns = new PastTurns();
  private long poolsMade;

  Pools(EngineSettings settings, BackendLine backend) {
    this.settings = settings;
    this.backend = backend;
  }

  Collection<Pool> all() {
    return pools.values();
  }

  Collection<Tenant> tenants() {
    return tenants.values();
  }

  @Nullable Tenant tenant(RegionalProject project) {
    return tenants.get(project);
  }

  /**
   * The pool of a placement. An unknown one is an empty on-demand pool or a deleted reservation,
   * and is kept only once it has a queue.
   */
  Pool at(Placement placement) {
    Pool pool = pools.get(placement);
    if (pool == null) {
      pool = new Pool(placement, ++poolsMade, backend);
      if (placement.pool() instanceof PoolId.OnDemand) {
        pool.configure(Capacity.onDemand(settings), pool.meter.group());
      } else {
        pool.deleted = true;
      }
    }
    return pool;
  }

  /** Creates a reservation's pool, or gives it its new settings. */
  Pool configure(Reservation reservation) {
    Pool pool = at(reservation.placement());
    pools.put(pool.placement, pool);
    pool.deleted = false;
    Edition edition = reservation.settings().edition();
    Group group =
        edition == Edition.STANDARD ? new Group() : group(reservation.id().admin(), edition);
    pool.configure(Capacity.of(reservation.settings(), settings), group);
    return pool;
  }

  /** The pool's jobs stay in it, and it stays until they have ended. */
  Pool delete(Reservation reservation) {
    Pool pool = at(reservation.placement());
    pool.deleted = true;
    pool.configure(Capacity.NONE, new Group());
    forgetIfUnused(pool);
    return pool;
  }

  /**
   * Gives the Enterprise group the committed slots that no baseline holds.
   *
   * @param reservations all those of the admin project
   * @return the groups that share places there
   */
  List<Group> shareCommitment(RegionalProject admin, List<Reservation> reservations) {
    long held = reservations.stream().mapToLong(each -> each.settings().slotCapacity()).sum();
    Group enterprise = group(admin, Edition.ENTERPRISE);
    enterprise.unheldPlaces =
        (int) (Math.max(0, settings.committedSlots() - held) / settings.slotsPerJob());
    List<Group> sharing = List.of(enterprise, group(admin, Edition.ENTERPRISE_PLUS));
    if (reservations.isEmpty()) {
      groups.values().removeAll(sharing);
    }
    return sharing;
  }

  /** The project's queue in a pool, which is about to get the job with that sequence number. */
  ProjectQueue open(RegionalProject project, Pool pool, long sequence) {
    Tenant tenant = tenants.computeIfAbsent(project, Tenant::new);
    ProjectQueue queue = tenant.queueIn(pool);
    if (queue == null) {
      queue = new ProjectQueue(tenant, pool, pastTurns.take(pool, project.project()));
      tenant.queues.add(queue);
      pool.queues.add(queue);
      pools.put(pool.placement, pool);
    }
    if (tenant.latest
        != queue) { // Even an unchanged reference, once written, is work for the collector.
      tenant.latest = queue;
    }
    if (queue.isIdle()) {
      idleOldestFirst.remove(queue);
      queue.arrival = sequence;
    }
    return queue;
  }

  /** Call when jobs have left a queue. */
  void release(ProjectQueue queue, long now) {
    if (queue.isIdle()) {
      queue.idleSince = now;
      idleOldestFirst.add(queue);
    }
  }

  long nextRetirement() {
    if (idleOldestFirst.isEmpty()) {
      return Job.NEVER;
    }
    long idleSince = idleOldestFirst.iterator().next().idleSince;
    return idleOldestFirst.size() > MOST_IDLE_QUEUES ? idleSince : idleSince + IDLE_RETENTION_MS;
  }

  void retireIdle(long now) {
    for (int budget = Step.BUDGET; budget > 0 && nextRetirement() <= now; budget--) {
      ProjectQueue queue = idleOldestFirst.iterator().next();
      idleOldestFirst.remove(queue);
      pastTurns.remember(queue);
      queue.pool.queues.remove(queue);
      forgetIfUnused(queue.pool);
      queue.tenant.queues.remove(queue);
      queue.tenant.latest = null;
      if (queue.tenant.queues.isEmpty()) {
        tenants.remove(queue.tenant.id);
      }
    }
  }

  private void forgetIfUnused(Pool pool) {
    boolean temporary = pool.deleted || pool.placement.pool() instanceof PoolId.OnDemand;
    if (temporary && pool.queues.isEmpty()) {
      pools.remove(pool.placement);
    }
  }

  private Group group(RegionalProject admin, Edition edition) {
    return groups.computeIfAbsent(new GroupId(admin, edition), unused -> new Group());
  }
}
