package io.sluice.monitoring.dashboards;

import static io.sluice.monitoring.dashboards.PoolPanels.BATCH;
import static io.sluice.monitoring.dashboards.PoolPanels.INTERACTIVE;
import static io.sluice.monitoring.dashboards.Scope.DEPLOYMENT;
import static io.sluice.monitoring.dashboards.Scope.TOTAL;

/** One project in one location: how near its queues are to their limits and timeouts. */
final class ProjectDashboard {
  private static final Scope REGION = DEPLOYMENT.and("region='$region'");
  private static final Scope PROJECT = REGION.and("project='$project'");
  private static final String POOL = "region, pool";
  private static final String REJECTED = "project_jobs_rejected_total";

  private ProjectDashboard() {}

  static Dashboard build() {
    PoolPanels shared = new PoolPanels(PROJECT);
    Queue interactive = new Queue("Interactive", INTERACTIVE, State.PENDING_INTERACTIVE, "1,000");
    Queue batch = new Queue("Batch", BATCH, State.PENDING_BATCH, "20,000");
    return new Dashboard(Page.PROJECT, "One project's queues in one location, across its pools.")
        .pickOne("region", "Region", DEPLOYMENT.select("project_queue_fill_ratio"))
        .pickOne("project", "Project", REGION.select("project_queue_fill_ratio"))
        .line(
            4,
            new Stat(
                State.RUNNING, "Jobs that run now.", PROJECT.sum(TOTAL, "project_running_jobs")),
            new Stat(
                State.PENDING, "Jobs that wait now.", PROJECT.sum(TOTAL, "project_pending_jobs")),
            interactive.fill(),
            batch.fill(),
            interactive.timeout(),
            batch.timeout(),
            new Stat(
                "Share of slots",
                "Its equal share of the slots of each pool in which it runs jobs.",
                Measure.COUNT,
                PROJECT.sum(TOTAL, "project_fair_share_slots")),
            new Stat(
                "Refused",
                "Its jobs that were refused on arrival in the time range.",
                Measure.LOST,
                PROJECT.inRange(TOTAL, REJECTED)))
        .line(8, interactive.length(), batch.length())
        .line(
            8,
            new Chart(
                    "Timeout used",
                    "The oldest wait over the project's queue timeout. At 100% a job fails, unless"
                        + " it was submitted under another timeout, which it keeps.",
                    Measure.FILL)
                .line(interactive.state(), interactive.timeoutUsed())
                .line(batch.state(), batch.timeoutUsed()),
            new Chart(
                    "Refusals",
                    "The queue was full, or the job could not start at once and might not wait.",
                    Measure.PER_MINUTE)
                .area(State.QUEUE_FULL, PROJECT.perMinute(REJECTED + "{reason='queue_full'}"))
                .area(State.DENIED, PROJECT.perMinute(REJECTED + "{reason='admission_denied'}")))
        .line(
            8,
            shared.jobCount("project_"),
            new Chart(
                    "Share of slots by pool",
                    "It falls as other projects start jobs in the same pool.",
                    Measure.COUNT)
                .each("{{pool}}", PROJECT.sum(POOL, "project_fair_share_slots"))
                .stacked()
                .opens(Page.POOL))
        .line(
            6,
            shared.withShares(
                new Table("Pools", "Where its jobs are. After a move they can be in several pools.")
                    .opens(Page.POOL),
                POOL));
  }

  /** The panels of one priority. */
  private record Queue(String name, String priority, State state, String defaultLimit) {
    Stat fill() {
      return new Stat(
          name + " queue",
          "Pending jobs over the queue limit. At 100% new jobs are refused.",
          Measure.FILL,
          PROJECT.max(TOTAL, "project_queue_fill_ratio" + priority));
    }

    Stat timeout() {
      return new Stat(
          name + " timeout",
          "How long a new job may wait: the project's option, else the organization's, else the"
              + " default.",
          Measure.TIMEOUT,
          timeoutSeconds());
    }

    Chart length() {
      return new Chart(
              name + " queue against its limit",
              "Pending jobs across all pools. The limit is " + defaultLimit + " by default.",
              Measure.COUNT)
          .area(state, PROJECT.sum(TOTAL, "project_pending_jobs" + priority))
          .limit(State.QUEUE_LIMIT, PROJECT.max(TOTAL, "project_queue_limit" + priority));
    }

    String timeoutUsed() {
      return "%s / (%s > 0)"
          .formatted(
              PROJECT.max(TOTAL, "project_oldest_pending_age_seconds" + priority),
              timeoutSeconds());
    }

    private String timeoutSeconds() {
      return PROJECT.max(TOTAL, "project_queue_timeout_seconds" + priority);
    }
  }
}
