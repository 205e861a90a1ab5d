package io.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Job;
import io.sluice.model.JobRecord;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import io.sluice.telemetry.Telemetry;
import io.sluice.testing.Exposition;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After random work, the views say what {@code jobs.list} and the metrics say. */
class AgreementTest {
  private static final String JOBS = " FROM `region-us`.INFORMATION_SCHEMA.JOBS_BY_ORGANIZATION";
  private static final String TIMELINE =
      " FROM `region-us`.INFORMATION_SCHEMA.JOBS_TIMELINE_BY_ORGANIZATION";
  private static final String POOL = "SELECT IFNULL(reservation_id, project_id) AS pool, ";

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void viewsListsAndMetricsAgree(long seed, @TempDir Path data) {
    try (Scene scene = new Scene(data);
        Telemetry telemetry =
            Telemetry.start(() -> scene.embedded.service().snapshot(), "test", Map.of())) {
      RandomWork work = new RandomWork(scene, seed);
      for (int second = 1; second <= 60; second++) {
        work.second();
        // Some histories are copied in many steps, and some all at once.
        if (second % (15 * seed) == 0 || second == 60) {
          assertAgreesWithListing(scene, work);
          String scrape =
              new String(telemetry.scrape(null, null).join().body(), StandardCharsets.UTF_8);
          assertAgreesWithMetrics(scene, Exposition.parse(scrape));
        }
      }
      assertThat(
              scene.rows(
                  "SELECT project_id, job_id"
                      + TIMELINE
                      + " GROUP BY 1, 2 HAVING COUNT(DISTINCT IFNULL(reservation_id, '')) > 1"))
          .as("jobs that moved between pools")
          .isNotEmpty();
    }
  }

  private static void assertAgreesWithListing(Scene scene, RandomWork work) {
    assertThat(
            scene.rows(
                "SELECT project_id, job_id, user_email, priority, state, reservation_id, creation_time, end_time,"
                    + " IF(total_slot_ms IS NULL, NULL, start_time), error_result.message, ARRAY_LENGTH(labels)"
                    + JOBS))
        .containsExactlyInAnyOrderElementsOf(
            work.listed().stream().map(AgreementTest::row).toList());
    assertThat(
            scene.rows("SELECT period_start, project_id, job_id, state, reservation_id" + TIMELINE))
        .containsExactlyInAnyOrderElementsOf(work.timeline);
  }

  private static String row(JobRecord record) {
    JobStatus status = record.status();
    Job job = status.job();
    return Stream.of(
            job.project(),
            job.key().id(),
            job.creator().name(),
            job.priority(),
            status.state(),
            RandomWork.reservation(status),
            Scene.seconds(job.createdAt()),
            status.progress() instanceof Progress.Done done
                ? Scene.seconds(done.endedAt())
                : "NULL",
            status.run() == null ? "NULL" : Scene.seconds(status.run().startedAt()),
            status.error() == null ? "NULL" : status.error().message(),
            record.details().labels().entries().size())
        .map(String::valueOf)
        .collect(Collectors.joining("|"));
  }

  private static void assertAgreesWithMetrics(Scene scene, Exposition metrics) {
    List<String> pools = new ArrayList<>();
    List<String> slots = new ArrayList<>();
    for (String pool : metrics.labelValues("sluice_pending_jobs", "pool")) {
      long[] values =
          Stream.of("pending_jobs", "running_jobs", "jobs_finished_total", "jobs_dropped_total")
              .mapToLong(name -> Math.round(metrics.sum("sluice_" + name, "pool=" + pool)))
              .toArray();
      long slotMs = Math.round(1000 * metrics.sum("sluice_slot_seconds_total", "pool=" + pool));
      if (LongStream.of(values).sum() > 0) {
        pools.add(
            "%s|%s|%s|%s|%s|%s"
                .formatted(pool, values[0], values[1], values[2], values[3], slotMs));
      }
      if (slotMs > 0) {
        slots.add(pool + "|" + slotMs);
      }
    }
    assertThat(
            scene.rows(
                POOL
                    + "COUNTIF(state = 'PENDING'), COUNTIF(state = 'RUNNING'), COUNTIF(state = 'DONE' AND total_slot_ms IS NOT NULL),"
                    + " COUNTIF(state = 'DONE' AND total_slot_ms IS NULL), IFNULL(SUM(total_slot_ms), 0)"
                    + JOBS
                    + " GROUP BY 1"))
        .containsExactlyInAnyOrderElementsOf(pools);
    assertThat(
            scene.rows(POOL + "SUM(period_slot_ms) AS ms" + TIMELINE + " GROUP BY 1 HAVING ms > 0"))
        .containsExactlyInAnyOrderElementsOf(slots);
  }
}
