package io.sluice.monitoring.dashboards;

import static io.sluice.monitoring.dashboards.PoolPanels.BATCH;
import static io.sluice.monitoring.dashboards.PoolPanels.INTERACTIVE;
import static io.sluice.monitoring.dashboards.Scope.DEPLOYMENT;

/** Are the queues healthy, and if not, where to look. No panel grows with the number of pools. */
final class OverviewDashboard {
  private static final Scope REGIONS = DEPLOYMENT.and("region=~'$region'");
  private static final Scope TYPES = REGIONS.and("pool_type=~'$pool_type'");
  private static final Scope POOLS = TYPES.and("pool=~'$pool'");
  private static final String POOL = "region, pool";
  private static final String LIMIT_IN_USE =
      POOLS.sum(POOL, "running_jobs") + " / (" + POOLS.max(POOL, "concurrency_limit") + " > 0)";

  /** An alert about a project or the service has no pool, and so passes the filter on pools. */
  private static final Scope FIRING =
      new Scope(
          "job=~'$job|', region=~'$region|', pool_type=~'$pool_type|', pool=~'$pool|',"
              + " alertname=~'Sluice.+', alertstate='firing'");

  private OverviewDashboard() {}

  static Dashboard build() {
    PoolPanels shared = new PoolPanels(POOLS);
    return new Dashboard(Page.OVERVIEW, "Whether the queues are healthy, and where to look if not.")
        .pickAny("region", "Region", DEPLOYMENT.select("running_jobs"))
        .pickAny("pool_type", "Pool type", REGIONS.select("running_jobs"))
        .pickAny("pool", "Pool", TYPES.select("running_jobs"))
        .line(
            4,
            criticalAlerts(),
            poolsQueueing(),
            shared.running(),
            shared.pending(),
            shared.oldestWait(),
            shared.fullestQueue(),
            shared.refused(),
            shared.timedOut())
        .line(8, shared.jobCount(""), shared.neverRan())
        .line(9, pools())
        .line(8, alerts(), queues())
        .section("The ten busiest pools")
        .line(
            8,
            byPool(
                "Limit in use",
                "Running jobs over the pool's limit. At 100% new jobs wait.",
                Measure.SHARE,
                LIMIT_IN_USE),
            byPool(
                "Pending jobs",
                "Jobs that wait, of both priorities.",
                Measure.COUNT,
                POOLS.sum(POOL, "pending_jobs")),
            byPool(
                "Oldest interactive wait",
                "How long the oldest interactive job has waited so far.",
                Measure.SECONDS,
                POOLS.max(POOL, "oldest_pending_age_seconds" + INTERACTIVE)))
        .section("The service")
        .line(7, ServicePanels.instances(), ServicePanels.freshness(), ServicePanels.commits())
        .line(7, ServicePanels.backend(), ServicePanels.heap(), ServicePanels.cpu())
        .section("Under sluice watch")
        .line(7, ServicePanels.failedPolls(), ServicePanels.incompletePools());
  }

  /** 0 only where the rules are loaded: their recorded series shows that they are. */
  private static Stat criticalAlerts() {
    return new Stat(
        "Critical alerts",
        "Firing now: work is being lost, or is about to be. Unknown if Sluice's rules are not loaded.",
        Measure.LOST,
        "count(%s) or 0 * count(%s)"
            .formatted(
                FIRING.foreign("ALERTS{severity='critical'}"),
                DEPLOYMENT.foreign("sluice:target:known")));
  }

  private static Stat poolsQueueing() {
    return new Stat(
        "Pools queueing",
        "Pools in which jobs wait now. Waiting alone is no fault.",
        Measure.COUNT,
        "sum(" + POOLS.sum(POOL, "pending_jobs") + " > bool 0)");
  }

  private static Table pools() {
    return new Table(
            "Pools",
            "Every pool now, the longest queue first. Refused and Timed out cover the time range.")
        .opens(Page.POOL)
        .label("region", "Region")
        .column("Running", Measure.COUNT, POOLS.sum(POOL, "running_jobs"))
        .column("Limit", Measure.COUNT, POOLS.max(POOL, "concurrency_limit"))
        .column("Limit in use", Measure.SHARE, LIMIT_IN_USE)
        .column("Pending", Measure.COUNT, POOLS.sum(POOL, "pending_jobs"))
        .column(
            "Oldest interactive",
            Measure.INTERACTIVE_WAIT,
            POOLS.max(POOL, "oldest_pending_age_seconds" + INTERACTIVE))
        .column(
            "Oldest batch", Measure.SECONDS, POOLS.max(POOL, "oldest_pending_age_seconds" + BATCH))
        .column("Fullest queue", Measure.FILL, POOLS.max(POOL, "queue_fill_ratio"))
        .column("Timeout used", Measure.FILL, POOLS.max(POOL, "queue_timeout_used_ratio"))
        .column("Refused", Measure.LOST, POOLS.inRange(POOL, "jobs_rejected_total"))
        .column("Timed out", Measure.LOST, POOLS.inRange(POOL, PoolPanels.TIMED_OUT))
        .sortedBy("Pending", true);
  }

  private static Table alerts() {
    return new Table("Firing alerts", "Each has a section of the same name in docs/runbook.md.")
        .rows(
            "group by (severity, alertname, region, pool, project, priority) (%s)"
                .formatted(FIRING.foreign("ALERTS")),
            "None")
        .label(
            "severity",
            "Severity",
            Json.of(
                """
                custom.cellOptions: {type: color-text}
                mappings:
                  - type: value
                    options: {critical: {color: red}, warning: {color: orange}, info: {color: blue}}
                """))
        .label("alertname", "Alert", Json.of("custom.minWidth: 200"))
        .label("pool", "Pool")
        .label("project", "Project")
        .label("region", "Region")
        .label("priority", "Priority")
        .sortedBy("Severity", false);
  }

  private static Table queues() {
    String project = "region, project";
    return new Table(
            "Project queues",
            "Each project's pending jobs over its queue limit, across all its pools; so the filters"
                + " on pools do not apply. Refused covers the time range.")
        .opens(Page.PROJECT)
        .label("region", "Region")
        .column(
            "Interactive",
            Measure.FILL,
            REGIONS.max(project, "project_queue_fill_ratio" + INTERACTIVE))
        .column("Batch", Measure.FILL, REGIONS.max(project, "project_queue_fill_ratio" + BATCH))
        .column("Refused", Measure.LOST, REGIONS.inRange(project, "project_jobs_rejected_total"))
        .sortedBy("Interactive", true);
  }

  private static Chart byPool(String title, String description, Measure measure, String query) {
    return new Chart(title, description + " The ten highest over the time range.", measure)
        .topTen("{{pool}} ({{region}})", query)
        .opens(Page.POOL);
  }
}
