package io.sluice.monitoring.dashboards;

import static io.sluice.monitoring.dashboards.Scope.DEPLOYMENT;
import static io.sluice.monitoring.dashboards.Scope.TOTAL;

/** The health of Sluice itself. */
final class ServicePanels {
  private static final String INSTANCE = "instance";

  private ServicePanels() {}

  static Table instances() {
    String start = DEPLOYMENT.max("instance, version", "start_timestamp_seconds");
    return new Table(
            "Instances", "The processes that answer. Leader is 1 on the one that admits jobs.")
        .label(INSTANCE, "Instance")
        .label("version", "Version")
        .column("Up for", Measure.SECONDS, "time() - " + start)
        .column(
            "Leader",
            Measure.COUNT,
            "%s + on (instance) group_left (version) 0 * %s"
                .formatted(DEPLOYMENT.max(INSTANCE, "leader"), start));
  }

  static Chart freshness() {
    return new Chart(
            "Age of the data",
            "Time since the engine's last pass or, under sluice watch, since the last complete poll"
                + " of the stalest project.",
            Measure.SECONDS)
        .each(
            "{{instance}}",
            "max by (instance) (%s or %s)"
                .formatted(
                    age("engine_tick_timestamp_seconds"),
                    age("watch_last_success_timestamp_seconds")));
  }

  static Chart failedPolls() {
    return new Chart(
            "Failed polls",
            "Polls of BigQuery that failed, per minute. Empty under sluice serve.",
            Measure.COUNT)
        .each("{{reason}}", "60 * " + DEPLOYMENT.rate("reason", "watch_errors_total"));
  }

  static Chart incompletePools() {
    return new Chart(
            "Incomplete pools",
            "Pools with a project that is not watched or is stale, so that their counts are too low."
                + " Empty under sluice serve.",
            Measure.COUNT)
        .each("Pools", "sum(1 - " + DEPLOYMENT.max("region, pool", "watch_pool_complete") + ")");
  }

  static Chart commits() {
    return new Chart(
            "Commit time",
            "How long the store takes to make a group of changes durable. Every answer waits for one.",
            Measure.SECONDS)
        .percentiles(DEPLOYMENT, "store_commit_seconds_bucket");
  }

  static Chart backend() {
    return new Chart(
            "SQL backend",
            "SQL jobs on the backend, which all pools share. Its limit falls when queries run out of"
                + " memory. Leases take no place here.",
            Measure.COUNT)
        .area(State.RUNNING, DEPLOYMENT.sum(TOTAL, "backend_running_jobs"))
        .limit(State.BACKEND, DEPLOYMENT.max(TOTAL, "backend_concurrency_limit"));
  }

  static Chart heap() {
    return new Chart(
            "Heap in use",
            "The Java heap, over its maximum. A sawtooth is normal; troughs that stay high are not.",
            Measure.SHARE)
        .each(
            "{{instance}}",
            "sum by (instance) (%s) / sum by (instance) (%s > 0)"
                .formatted(
                    DEPLOYMENT.foreign("jvm_memory_used_bytes{area='heap'}"),
                    DEPLOYMENT.foreign("jvm_memory_max_bytes{area='heap'}")));
  }

  static Chart cpu() {
    return new Chart("CPU in use", "The process's share of all its cores.", Measure.SHARE)
        .each("{{instance}}", DEPLOYMENT.foreign("process_cpu_usage"));
  }

  /** As of the scrape. A timestamp of 0 means never, and has no age. */
  private static String age(String timestamp) {
    return "timestamp(%1$s) - (%1$s > 0)".formatted(DEPLOYMENT.select(timestamp));
  }
}
