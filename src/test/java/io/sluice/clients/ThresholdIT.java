package io.sluice.clients;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Exposition;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import io.sluice.testing.Threshold;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** BigQuery's query for the concurrency threshold, through {@code bq}, beside the metric. */
class ThresholdIT {
  private static final String CONFIGURATION =
      """
      backend: {max_concurrency: 2}
      reservations:
        - {id: "admin:US.target", slot_capacity: 100, target_job_concurrency: 3, assignees: [projects/target]}
        - {id: "admin:US.slots", slot_capacity: 40, ignore_idle_slots: true, assignees: [projects/slots]}
        - {id: "admin:US.backend", slot_capacity: 100, assignees: [projects/backend]}
        - {id: "admin:US.shared", target_job_concurrency: 5, assignees: [projects/a, projects/b]}
      """;

  private static SluiceJar sluice;
  private static Sandbox sandbox;

  @BeforeAll
  static void fillThePools(@TempDir Path home) {
    sluice = SluiceJar.serve(home, CONFIGURATION);
    sandbox = new Sandbox(sluice.url(), home);
    lease("target", 6);
    lease("slots", 6);
    lease("a", 4);
    lease("b", 2);
    lease("a", 1);
    for (int i = 0; i < 3; i++) {
      sluice
          .api()
          .post(
              "/bigquery/v2/projects/backend/jobs",
              "{'configuration':{'query':{'query':'SELECT SLEEP_MS(600000)','useLegacySql':false}}}")
          .ok();
    }
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @ParameterizedTest
  @CsvSource({"target, 3", "slots, 4", "backend, 2"})
  void thePagesQueryGivesTheLimitWhateverBinds(String pool, int limit) throws IOException {
    String page = Files.readString(Programs.reference("query-queues/threshold.sql"));
    String query =
        page.replace("PROJECT_ID", pool)
            .replace("REGION_ID", "region-us")
            .replace("RESERVATION_ID", pool);

    assertThat(latest(pool, query)).isEqualTo(limit).isEqualTo(exportedLimit(pool));
  }

  @Test
  void aSharedPoolShowsItsLimitOnlyToTheOrganization() {
    assertThat(latest("a", Threshold.query("JOBS_TIMELINE", "shared"))).isEqualTo(4);
    assertThat(latest("b", Threshold.query("JOBS_TIMELINE", "admin:US.shared"))).isEqualTo(1);
    assertThat(latest("a", Threshold.query("JOBS_TIMELINE_BY_ORGANIZATION", "shared")))
        .isEqualTo(5)
        .isEqualTo(exportedLimit("shared"));
  }

  private static int latest(String project, String query) {
    String words =
        "--project_id=%s --format=json --quiet query --nouse_legacy_sql --max_rows=100000"
            .formatted(project);
    return Sandbox.Exit.of(new Bq(sandbox).start(words, query))
        .json()
        .valueStream()
        .max(comparing(row -> row.get("period_start").asString()))
        .orElseThrow()
        .get("dynamic_concurrency_threshold")
        .asInt();
  }

  private static int exportedLimit(String pool) {
    return (int)
        Exposition.parse(sluice.api().get("/metrics").body())
            .value("sluice_concurrency_limit", "pool=admin:US." + pool);
  }

  private static void lease(String project, int count) {
    for (int i = 0; i < count; i++) {
      sluice.api().post("/api/v1/projects/" + project + "/leases", "{'ttlMs':3600000}").ok();
    }
  }
}
