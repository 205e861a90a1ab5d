package io.sluice.cli;

import static io.sluice.model.Priority.BATCH;
import static io.sluice.model.Priority.INTERACTIVE;

import io.sluice.client.Workload;
import io.sluice.model.JobKind;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import java.time.Duration;
import java.util.List;

/** What the demo shows. Limits and timeouts are tiny, so that everything happens in seconds. */
final class DemoScenario {
  static final String CONFIGURATION =
      """
      capacity: {on_demand_slots: 40, committed_slots: 160}
      queue_limits: {interactive: 20, batch: 40}
      backend: {max_concurrency: 3, memory_limit: 256MB}
      hierarchy:
        folders:
          "1001": [storefront, finance, visitor]
          "1002": [ingest, reports]
      reservations:
        # Bound by its target. It lends what it does not use.
        - id: admin:US.dashboards
          slot_capacity: 120
          target_job_concurrency: 8
          assignees: [folders/1001]
        # Bound by its slots, so its threshold rises and falls with what it can borrow.
        - id: admin:US.pipelines
          slot_capacity: 40
          assignees: [folders/1002]
      queue_timeouts:
        - {resource: organizations/1, location: US, interactive_ms: 30000, batch_ms: 60000}
        - {resource: projects/research, location: EU, interactive_ms: 3000, batch_ms: 6000}
        - {resource: projects/checkout, location: US, interactive_ms: -1}
      """;

  /** The periods differ, so that the waves meet in ever new ways. */
  static final List<Workload> WORKLOADS =
      List.of(
          // Fills its queue at each crest, while its neighbour hardly waits.
          workload("storefront", "US", INTERACTIVE, 0.3, 8, 120, 3),
          workload("finance", "US", INTERACTIVE, 0.2, 0.8, 200, 3),
          workload("finance", "US", BATCH, 0.1, 0.4, 150, 4),
          workload("ingest", "US", BATCH, 0.2, 2, 180, 5),
          workload("reports", "US", INTERACTIVE, 0.3, 3, 100, 4),
          // On demand, and impatient: its jobs time out.
          workload("research", "EU", INTERACTIVE, 0.2, 3, 90, 4),
          workload("research", "EU", BATCH, 0.1, 0.6, 140, 5),
          // On demand, and all batch: it waits beside the places that are kept for others.
          workload("backfill", "EU", BATCH, 0.1, 1.5, 160, 4),
          // On demand, with queueing off: its jobs start at once or are denied.
          workload("checkout", "US", INTERACTIVE, 0.4, 3, 75, 2),
          // Real SQL, which at each crest waits for the backend although its pool has places.
          new Workload(
              new ProjectId("analytics"),
              Location.US,
              JobKind.QUERY,
              INTERACTIVE,
              0.3,
              2.5,
              Duration.ofSeconds(110),
              Duration.ofSeconds(2)));

  private DemoScenario() {}

  private static Workload workload(
      String project,
      String location,
      Priority priority,
      double troughPerSecond,
      double crestPerSecond,
      int periodSeconds,
      int runSeconds) {
    return new Workload(
        new ProjectId(project),
        new Location(location),
        JobKind.LEASE,
        priority,
        troughPerSecond,
        crestPerSecond,
        Duration.ofSeconds(periodSeconds),
        Duration.ofSeconds(runSeconds));
  }
}
