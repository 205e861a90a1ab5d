package io.sluice.engine;

import io.sluice.model.Job;
import io.sluice.model.ProjectId;
import io.sluice.model.RegionalProject;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The active projects and their queues. Both come into being on first use and go when long idle.
 */
final class Tenants {
  private static final long IDLE_RETENTION_MS = Duration.ofMinutes(15).toMillis();
  private static final int MOST_IDLE_QUEUES = 20_000;

  private final Pools pools;
  private final Map<RegionalProject, Tenant> tenants = new LinkedHashMap<>();
  private final Index<ProjectId, Tenant> byProject = new Index<>();
  private final Set<ProjectQueue> idleOldestFirst = new LinkedHashSet<>();
  private final PastTurns pastTurns = new PastTurns();

  Tenants(Pools pools) {
    this.pools = pools;
  }

  Collection<Tenant> all() {
    return tenants.values();
  }

  @Nullable Tenant find(RegionalProject project) {
    return tenants.get(project);
  }

  /** One for each location where the project is active. */
  List<Tenant> of(ProjectId project) {
    return byProject.get(project);
  }

  /** The project's queue in a pool, which is about to get the job with that sequence number. */
  ProjectQueue open(RegionalProject project, Pool pool, long sequence) {
    Tenant tenant = tenants.get(project);
    if (tenant == null) {
      tenant = new Tenant(project);
      tenants.put(project, tenant);
      byProject.add(project.project(), tenant);
    }
    ProjectQueue queue = tenant.queueIn(pool);
    if (queue == null) {
      queue = new ProjectQueue(tenant, pool, pastTurns.take(pool, project.project()));
      tenant.queues.add(queue);
      pool.queues.add(queue);
      pools.keep(pool);
    }
    // Even an unchanged reference, once written, is work for the collector.
    if (tenant.latest != queue) {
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
      retire(idleOldestFirst.iterator().next());
    }
  }

  private void retire(ProjectQueue queue) {
    idleOldestFirst.remove(queue);
    pastTurns.remember(queue);
    queue.pool.queues.remove(queue);
    pools.forgetIfUnused(queue.pool);
    Tenant tenant = queue.tenant;
    tenant.queues.remove(queue);
    tenant.latest = null;
    if (tenant.queues.isEmpty()) {
      tenants.remove(tenant.id);
      byProject.remove(tenant.id.project(), tenant);
    }
  }
}
