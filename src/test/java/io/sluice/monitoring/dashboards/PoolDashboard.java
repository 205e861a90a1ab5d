package io.sluice.monitoring.dashboards;

import static io.sluice.monitoring.dashboards.PoolPanels.BATCH;
import static io.sluice.monitoring.dashboards.PoolPanels.INTERACTIVE;
import static io.sluice.monitoring.dashboards.Scope.DEPLOYMENT;
import static io.sluice.monitoring.dashboards.Scope.TOTAL;

import java.util.List;
import java.util.Locale;

/** One pool: how full it is, what holds its jobs back, and whose they are. */
final class PoolDashboard {
  private static final Scope REGION = DEPLOYMENT.and("region='$region'");
  private static final Scope POOL = REGION.and("pool='$pool'");
  private static final String PROJECT = "region, project";
  private static final String WAITS = "queue_wait_seconds_bucket";

  private PoolDashboard() {}

  static Dashboard build() {
    PoolPanels shared = new PoolPanels(POOL);
    return new Dashboard(Page.POOL, "One reservation, or one project's on-demand pool.")
        .pickOne("region", "Region", DEPLOYMENT.select("running_jobs"))
        .pickOne("pool", "Pool", REGION.select("running_jobs"))
        .line(
            4,
            new Stat(
                "Limit",
                "How many jobs may run now: the threshold, capped by the target if there is one.",
                Measure.COUNT,
                POOL.max(TOTAL, "concurrency_limit")),
            shared.running(),
            shared.pending(),
            shared.oldestWait(),
            new Stat(
                "Timeout used",
                "The most that a waiting job has used of its queue timeout. At 100% it fails.",
                Measure.FILL,
                POOL.max(TOTAL, "queue_timeout_used_ratio")),
            shared.fullestQueue(),
            shared.refused(),
            shared.timedOut())
        .wideAndNarrow(10, concurrency(), heldBack())
        .line(8, shared.jobCount(""), peaks(), slots())
        .line(8, throughput(), shared.neverRan())
        .section("Waits")
        .line(8, waits("Interactive", INTERACTIVE), waits("Batch", BATCH), oldest())
        .wideAndNarrow(
            8,
            new Heatmap(
                "Waits of all jobs",
                "Jobs a minute that left the queue, by how long they had waited. The lowest row"
                    + " started at once.",
                POOL.rate("le", WAITS) + " * 60"),
            new Chart(
                    "Run time",
                    "From start to end. Longer runs free fewer places, so the queue grows.",
                    Measure.SECONDS)
                .percentiles(POOL, "job_run_seconds_bucket"))
        .section("Projects")
        .line(
            8,
            byProject("Running by project", "Running jobs.", "project_running_jobs"),
            byProject("Pending by project", "Waiting jobs.", "project_pending_jobs"),
            byProject(
                "Share of slots by project",
                "Slots are divided equally among the projects that run jobs.",
                "project_fair_share_slots"))
        .line(
            8,
            shared.withShares(
                new Table("Projects", "The projects that use this pool, the longest queue first.")
                    .opens(Page.PROJECT),
                PROJECT));
  }

  private static Chart concurrency() {
    return new Chart(
            "Job concurrency",
            "Running and pending jobs, stacked, under the limits. Jobs wait once the green area"
                + " reaches the threshold or the target. Click a name in the legend to see it alone.",
            Measure.COUNT)
        .area(State.RUNNING, POOL.sum(TOTAL, "running_jobs"))
        .area(State.PENDING, POOL.sum(TOTAL, "pending_jobs"))
        .limit(State.THRESHOLD, POOL.max(TOTAL, "dynamic_concurrency_threshold"))
        .limit(State.TARGET, POOL.max(TOTAL, "target_job_concurrency") + " > 0")
        .limit(State.BATCH_LIMIT, POOL.max(TOTAL, "batch_concurrency_limit"));
  }

  private static Chart heldBack() {
    Chart chart =
        new Chart(
            "What holds jobs back",
            "The share of time in which each limit kept jobs waiting. Threshold: add slots. Target:"
                + " raise it. Batch limit: places are kept for interactive jobs. Backend limit: the"
                + " SQL backend is full.",
            Measure.SHARE);
    for (State cause : List.of(State.THRESHOLD, State.TARGET, State.BATCH_LIMIT, State.BACKEND)) {
      String label = cause.name().toLowerCase(Locale.ROOT);
      chart.line(cause, POOL.rate(TOTAL, "queueing_seconds_total{cause='" + label + "'}"));
    }
    return chart;
  }

  private static Chart peaks() {
    return new Chart(
            "Peak queue length",
            "The most jobs that waited at once in the preceding minute, however briefly. Shows the"
                + " bursts that fall between two scrapes.",
            Measure.COUNT)
        .line(State.PENDING_INTERACTIVE, peak(INTERACTIVE))
        .line(State.PENDING_BATCH, peak(BATCH));
  }

  private static String peak(String priority) {
    return "max(max_over_time("
        + POOL.select("pending_jobs_peak" + priority)
        + "[$__rate_interval]))";
  }

  private static Chart slots() {
    return new Chart(
            "Slot use",
            "Mean slots held by running jobs, under the pool's own, borrowed and idle slots.",
            Measure.COUNT)
        .area(State.ALLOCATED, POOL.rate(TOTAL, "slot_seconds_total"))
        .limit(State.CAPACITY, POOL.max(TOTAL, "capacity_slots"));
  }

  private static Chart throughput() {
    return new Chart(
            "Throughput",
            "The queue grows while more jobs are submitted than start or leave it.",
            Measure.PER_MINUTE)
        .line(State.SUBMITTED, POOL.perMinute("jobs_submitted_total"))
        .line(State.STARTED, POOL.perMinute("jobs_started_total"))
        .line(State.FAILED, POOL.perMinute("jobs_finished_total{outcome='failed'}"));
  }

  private static Chart waits(String title, String priority) {
    return new Chart(
            title + " wait",
            "How long the jobs that left the queue had waited, started or not. Estimated from"
                + " buckets; a gap means that none left.",
            Measure.SECONDS)
        .percentiles(POOL, WAITS + priority);
  }

  private static Chart oldest() {
    return new Chart(
            "Oldest waiting job",
            "Unlike the percentiles, this shows a queue that no job leaves: a straight line up.",
            Measure.SECONDS)
        .line(
            State.PENDING_INTERACTIVE, POOL.max(TOTAL, "oldest_pending_age_seconds" + INTERACTIVE))
        .line(State.PENDING_BATCH, POOL.max(TOTAL, "oldest_pending_age_seconds" + BATCH));
  }

  private static Chart byProject(String title, String description, String gauge) {
    return new Chart(
            title, description + " The ten highest over the time range, stacked.", Measure.COUNT)
        .topTen("{{project}}", POOL.sum(PROJECT, gauge))
        .stacked()
        .opens(Page.PROJECT);
  }
}
