package io.sluice.telemetry;

import static io.sluice.telemetry.Family.Unit.JOBS;
import static io.sluice.telemetry.Family.Unit.NONE;
import static io.sluice.telemetry.Family.Unit.RATIO;
import static io.sluice.telemetry.Family.Unit.SECONDS;
import static io.sluice.telemetry.Family.Unit.SLOTS;

import io.sluice.model.Event.RejectReason;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolStatus;
import io.sluice.model.QueueAllowance;
import io.sluice.model.QueueTimeout;
import io.sluice.model.WaitReason;
import io.sluice.stats.Coverage;
import io.sluice.stats.Snapshot;
import io.sluice.stats.Snapshot.Capacity;
import io.sluice.stats.Snapshot.DropReason;
import io.sluice.stats.Snapshot.Lane;
import io.sluice.stats.Snapshot.Outcome;
import io.sluice.stats.Snapshot.Pool;
import io.sluice.stats.Snapshot.PoolType;
import io.sluice.stats.Snapshot.Project;
import io.sluice.stats.Snapshot.Region;
import io.sluice.stats.Snapshot.Share;
import io.sluice.telemetry.Family.Column;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Every metric of the queues, defined once for the scrape, for OTLP and for the manual. */
final class MetricCatalogue {
  private static final Scope<Pool> POOLS =
      Scope.of(
          List.of("region", "pool_type", "pool"),
          Snapshot::pools,
          pool -> List.of(pool.region(), Scope.labelValue(pool.type()), pool.name()),
          Pool::since);
  private static final Scope<Lane> LANES = POOLS.byPriority(Pool::lanes);
  private static final Scope<Share> SHARES = POOLS.parts("project", Pool::shares, Share::project);
  private static final Scope<Project> PROJECTS =
      Scope.of(
          List.of("region", "project"),
          Snapshot::projects,
          project -> List.of(project.region(), project.name()),
          Project::since);
  private static final Scope<Snapshot> SERVICE =
      Scope.of(List.of(), List::of, snapshot -> List.of(), Snapshot::countedSince);

  private static final Scope<Snapshot> SERVE =
      SERVICE.part(snapshot -> snapshot.coverage() == null ? snapshot : null);
  private static final Scope<Snapshot> LEADER =
      SERVE.part(snapshot -> snapshot.instance().isStandby() ? null : snapshot);

  private MetricCatalogue() {}

  static List<Table<?>> tables(String version) {
    return Stream.of(jobs(), pools(), projects(), service(version), watch())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Table<?>> jobs() {
    return List.of(
        Table.of(LANES)
            .gauge("running_jobs", JOBS, "Jobs in state RUNNING.", lane -> lane.load().running())
            .gauge("pending_jobs", JOBS, "Jobs in state PENDING.", lane -> lane.load().pending())
            .gauge(
                "running_jobs_peak",
                JOBS,
                "Highest running count in the last 60 s.",
                lane -> lane.running().peak())
            .gauge(
                "pending_jobs_peak",
                JOBS,
                "Highest pending count in the last 60 s.",
                lane -> lane.pending().peak())
            .counter(
                "running_job_seconds_total",
                SECONDS,
                "Running count summed over time; its rate is the exact mean concurrency.",
                lane -> seconds(lane.running().jobMs()))
            .counter(
                "pending_job_seconds_total",
                SECONDS,
                "Pending count summed over time; its rate is the exact mean queue length.",
                lane -> seconds(lane.pending().jobMs()))
            .gauge(
                "oldest_pending_age_seconds",
                SECONDS,
                "Wait so far of the oldest pending job; 0 for an empty queue.",
                lane -> seconds(lane.load().oldestWaitMs()))
            .gauge(
                "queue_fill_ratio",
                RATIO,
                "Largest pending count over queue limit among the projects that wait here.",
                lane -> lane.load().queueFill())
            .gauge(
                "queue_timeout_used_ratio",
                RATIO,
                "Largest wait over its own queue timeout among the pending jobs.",
                lane -> lane.load().timeoutUsed())
            .counter(
                "jobs_submitted_total",
                JOBS,
                "Valid jobs offered for admission, refused ones included.",
                Lane::submitted)
            .counter("jobs_started_total", JOBS, "Jobs that began running.", Lane::started)
            .counter(
                "jobs_rejected_total",
                JOBS,
                "Jobs refused on arrival.",
                "reason",
                RejectReason.values(),
                (lane, reason) -> lane.rejected().get(reason))
            .counter(
                "jobs_dropped_total",
                JOBS,
                "Jobs that left the queue without running.",
                "reason",
                DropReason.values(),
                (lane, reason) -> lane.dropped().get(reason))
            .counter(
                "jobs_finished_total",
                JOBS,
                "Jobs that ended after running.",
                "outcome",
                Outcome.values(),
                (lane, outcome) -> lane.finished().get(outcome))
            .histogram(
                "queue_wait_seconds",
                "Wait of the jobs that have left the queue; an immediate start records 0.",
                "outcome",
                List.of(
                    new Column<>("started", Lane::startedWaits),
                    new Column<>("dropped", Lane::droppedWaits)))
            .histogram("job_run_seconds", "Time from a job's start to its end.", Lane::runs));
  }

  private static List<Table<?>> pools() {
    Scope<Capacity> reservations =
        POOLS.part(pool -> pool.type() == PoolType.RESERVATION ? pool.capacity() : null);
    return List.of(
        Table.of(POOLS.<Capacity>part(Pool::capacity))
            .gauge(
                "dynamic_concurrency_threshold",
                JOBS,
                "Jobs that the pool's slots let run at once, before any target.",
                pool -> pool.limits().threshold())
            .gauge(
                "concurrency_limit",
                JOBS,
                "The limit in force: the threshold, capped by a non-zero target.",
                pool -> pool.limits().limit())
            .gauge(
                "batch_concurrency_limit",
                JOBS,
                "How many of the running jobs may be batch jobs.",
                pool -> pool.limits().batchLimit())
            .gauge(
                "capacity_slots",
                SLOTS,
                "Own, borrowed and idle slots; not additive across pools.",
                Capacity::slots),
        Table.of(reservations)
            .gauge(
                "target_job_concurrency",
                JOBS,
                "A reservation's configured ceiling; 0 means automatic.",
                pool -> pool.limits().target()),
        Table.of(POOLS)
            .counter(
                "queueing_seconds_total",
                SECONDS,
                "Time during which a limit held jobs back; several can at once.",
                "cause",
                WaitReason.values(),
                (pool, cause) -> seconds(pool.queueingMs().get(cause)))
            .gauge(
                "allocated_slots",
                SLOTS,
                "Slots held by running jobs, one place each.",
                Pool::allocatedSlots)
            .counter(
                "slot_seconds_total",
                SECONDS,
                "Allocated slots summed over time.",
                pool -> pool.slotMs() / 1000));
  }

  private static List<Table<?>> projects() {
    Scope<QueueAllowance> allowances =
        PROJECTS.<PerPriority<QueueAllowance>>part(Project::allowance).byPriority(both -> both);
    return List.of(
        Table.of(SHARES.byPriority(Share::load))
            .gauge(
                "project_running_jobs",
                JOBS,
                "Running jobs of one project.",
                PoolStatus.Load::running)
            .gauge(
                "project_pending_jobs",
                JOBS,
                "Pending jobs of one project.",
                PoolStatus.Load::pending)
            .gauge(
                "project_oldest_pending_age_seconds",
                SECONDS,
                "Wait so far of one project's oldest pending job.",
                load -> seconds(load.oldestWaitMs())),
        Table.of(SHARES)
            .gauge(
                "project_fair_share_slots",
                SLOTS,
                "The project's equal share of the pool's slots; 0 while it runs nothing.",
                Share::fairShareSlots),
        Table.of(PROJECTS.byPriority(Project::fill))
            .gauge(
                "project_queue_fill_ratio",
                RATIO,
                "The project's pending jobs over its queue limit.",
                fill -> fill),
        Table.of(PROJECTS)
            .counter(
                "project_jobs_rejected_total",
                JOBS,
                "Jobs of one project refused on arrival.",
                "reason",
                RejectReason.values(),
                (project, reason) -> project.rejected().get(reason)),
        Table.of(allowances)
            .gauge(
                "project_queue_limit",
                JOBS,
                "How many jobs the project may have pending, across its pools.",
                QueueAllowance::limit)
            .gauge(
                "project_queue_timeout_seconds",
                SECONDS,
                "The queue timeout that a new job gets; 0 if queueing is off.",
                queue -> ofTimeout(queue, timeout -> seconds(Math.max(0, timeout.millis()))))
            .gauge(
                "project_queueing_enabled",
                NONE,
                "0 when the queue timeout is -1, else 1.",
                queue -> ofTimeout(queue, timeout -> timeout.allowsQueueing() ? 1 : 0)),
        Table.of(SERVICE.parts("region", Snapshot::regions, Region::name))
            .gauge(
                "folded_projects",
                NONE,
                "Projects beyond the series cap; 0 when none is.",
                Region::foldedProjects));
  }

  private static List<Table<?>> service(String version) {
    return List.of(
        Table.of(SERVICE.<Snapshot>parts("version", List::of, snapshot -> version))
            .gauge(
                "start_timestamp_seconds",
                SECONDS,
                "When the process started.",
                snapshot -> seconds(snapshot.instance().startedAt())),
        Table.of(SERVE)
            .gauge(
                "leader",
                NONE,
                "1 on the instance that admits jobs; 0 on a standby.",
                snapshot -> snapshot.instance().isStandby() ? 0 : 1),
        Table.of(LEADER)
            .gauge(
                "engine_tick_timestamp_seconds",
                SECONDS,
                "When the engine last completed its periodic pass.",
                snapshot -> seconds(snapshot.tickedAt()))
            .gauge(
                "backend_concurrency_limit",
                JOBS,
                "SQL jobs that the backend may run now.",
                snapshot -> snapshot.backend().limit())
            .gauge(
                "backend_running_jobs",
                JOBS,
                "SQL jobs that the backend runs.",
                snapshot -> snapshot.backend().running())
            .counter(
                "backend_limit_cuts_total",
                NONE,
                "Times that the backend's limit fell.",
                snapshot -> snapshot.backend().limitCuts())
            .histogram("store_commit_seconds", "Duration of a group commit.", Snapshot::commits));
  }

  private static List<Table<?>> watch() {
    Scope<Coverage> coverage = SERVICE.part(Snapshot::coverage);
    Scope<Coverage.Pool> pools =
        Scope.of(
            POOLS.labels(),
            snapshot -> snapshot.coverage() == null ? List.of() : snapshot.coverage().pools(),
            pool ->
                List.of(
                    pool.id().location().name(),
                    Scope.labelValue(PoolType.of(pool.id())),
                    pool.id().label()),
            pool -> 0);
    return List.of(
        Table.of(coverage.parts("project", Coverage::projects, Coverage.Project::name))
            .gauge(
                "watch_last_success_timestamp_seconds",
                SECONDS,
                "When the last complete poll of the project ended; 0 before the first.",
                project -> seconds(project.completeAt()))
            .counter(
                "watch_errors_total",
                NONE,
                "Polls and other readings that failed.",
                "reason",
                Coverage.ErrorReason.values(),
                (project, reason) -> project.errors().getOrDefault(reason, 0L)),
        Table.of(pools)
            .gauge(
                "watch_pool_complete",
                NONE,
                "1 when every project known to use the pool is watched and fresh.",
                pool -> pool.complete() ? 1 : 0));
  }

  private static double ofTimeout(QueueAllowance queue, ToDoubleFunction<QueueTimeout> reader) {
    QueueTimeout timeout = queue.knownTimeout();
    return timeout == null ? PoolStatus.UNKNOWN : reader.applyAsDouble(timeout);
  }

  private static double seconds(long millis) {
    return millis / 1000.0;
  }
}
