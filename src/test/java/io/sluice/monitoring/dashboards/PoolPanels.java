package io.sluice.monitoring.dashboards;

import static io.sluice.monitoring.dashboards.Scope.TOTAL;

/** Panels that mean the same for one pool and for many. */
record PoolPanels(Scope pools) {
  static final String INTERACTIVE = "{priority='interactive'}";
  static final String BATCH = "{priority='batch'}";
  static final String TIMED_OUT = "jobs_dropped_total{reason='queue_timeout'}";

  Stat running() {
    return new Stat(State.RUNNING, "Jobs that run now.", pools.sum(TOTAL, "running_jobs"));
  }

  Stat pending() {
    return new Stat(State.PENDING, "Jobs that wait now.", pools.sum(TOTAL, "pending_jobs"));
  }

  Stat oldestWait() {
    return new Stat(
        "Oldest wait",
        "How long the oldest interactive job has waited so far.",
        Measure.INTERACTIVE_WAIT,
        pools.max(TOTAL, "oldest_pending_age_seconds" + INTERACTIVE));
  }

  Stat fullestQueue() {
    return new Stat(
        "Fullest queue",
        "The project queue that is nearest to its limit. At 100% new jobs are refused.",
        Measure.FILL,
        pools.max(TOTAL, "queue_fill_ratio"));
  }

  Stat refused() {
    return new Stat(
        "Refused",
        "Jobs refused on arrival in the time range: their queue was full, or they might not wait.",
        Measure.LOST,
        pools.inRange(TOTAL, "jobs_rejected_total"));
  }

  Stat timedOut() {
    return new Stat(
        "Timed out",
        "Jobs that reached their queue timeout in the time range, and so never ran.",
        Measure.LOST,
        pools.inRange(TOTAL, TIMED_OUT));
  }

  /** Counts from the gauges whose names start with {@code prefix}: a pool's or a project's. */
  Chart jobCount(String prefix) {
    return new Chart(
            "Job count by state and priority",
            "Unfinished jobs, stacked. Stands in for Cloud Monitoring's job/num_in_flight.",
            Measure.COUNT)
        .area(State.RUNNING_INTERACTIVE, pools.sum(TOTAL, prefix + "running_jobs" + INTERACTIVE))
        .area(State.RUNNING_BATCH, pools.sum(TOTAL, prefix + "running_jobs" + BATCH))
        .area(State.PENDING_INTERACTIVE, pools.sum(TOTAL, prefix + "pending_jobs" + INTERACTIVE))
        .area(State.PENDING_BATCH, pools.sum(TOTAL, prefix + "pending_jobs" + BATCH));
  }

  Chart neverRan() {
    return new Chart(
            "Jobs that never ran",
            "Refused on arrival, or gone from the queue. Grey is a cancellation, a job's own"
                + " timeout, an expired lease or a deleted reservation.",
            Measure.PER_MINUTE)
        .area(State.QUEUE_FULL, pools.perMinute("jobs_rejected_total{reason='queue_full'}"))
        .area(State.DENIED, pools.perMinute("jobs_rejected_total{reason='admission_denied'}"))
        .area(State.TIMED_OUT, pools.perMinute(TIMED_OUT))
        .area(State.DROPPED, pools.perMinute("jobs_dropped_total{reason!='queue_timeout'}"));
  }

  /** Adds the columns that the per-project gauges give, for rows with the labels {@code by}. */
  Table withShares(Table table, String by) {
    return table
        .label("region", "Region")
        .column("Running", Measure.COUNT, pools.sum(by, "project_running_jobs"))
        .column("Pending", Measure.COUNT, pools.sum(by, "project_pending_jobs"))
        .column(
            "Oldest interactive",
            Measure.INTERACTIVE_WAIT,
            pools.max(by, "project_oldest_pending_age_seconds" + INTERACTIVE))
        .column(
            "Oldest batch",
            Measure.SECONDS,
            pools.max(by, "project_oldest_pending_age_seconds" + BATCH))
        .column("Share of slots", Measure.COUNT, pools.sum(by, "project_fair_share_slots"))
        .sortedBy("Pending", true);
  }
}
