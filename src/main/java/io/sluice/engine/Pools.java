package io.sluice.engine;

import io.sluice.model.Edition;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pools and their groups. A pool that is no reservation lasts only while it has queues. */
final class Pools {
  private record GroupId(RegionalProject admin, Edition edition) {}

  private final EngineSettings settings;
  private final BackendLine backend;
  private final Map<Placement, Pool> pools = new LinkedHashMap<>();
  private final Map<GroupId, Group> groups = new HashMap<>();
  private final Index<PoolId, Pool> byName = new Index<>();
  private long poolsMade;

  Pools(EngineSettings settings, BackendLine backend) {
    this.settings = settings;
    this.backend = backend;
  }

  Collection<Pool> all() {
    return pools.values();
  }

  /** The pool of that name, and its deleted namesakes. */
  List<Pool> named(PoolId id) {
    return byName.get(id);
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
    keep(pool);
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

  void keep(Pool pool) {
    if (pools.putIfAbsent(pool.placement, pool) == null) {
      byName.add(pool.placement.pool(), pool);
    }
  }

  void forgetIfUnused(Pool pool) {
    boolean temporary = pool.deleted || pool.placement.pool() instanceof PoolId.OnDemand;
    if (temporary && pool.queues.isEmpty() && pools.remove(pool.placement, pool)) {
      byName.remove(pool.placement.pool(), pool);
    }
  }

  private Group group(RegionalProject admin, Edition edition) {
    return groups.computeIfAbsent(new GroupId(admin, edition), _ -> new Group());
  }
}
