package io.sluice.watch;

import static io.sluice.watch.Rig.INTERACTIVE;
import static io.sluice.watch.Rig.PROD;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Exposition;
import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.Said;
import io.sluice.watch.standin.StandIn;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobCountingTest {
  private static final String ALPHA = "projects: [alpha]";
  private static final long DAY_MS = Duration.ofDays(1).toMillis();

  private final Rig rig = new Rig();
  private final StandIn google = rig.google;

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void countsQueriesByPoolAndPriorityAndIgnoresLoads() {
    google.submit("alpha").in(PROD).start();
    google.submit("alpha").in(PROD).batch().statement(null);
    google.submit("alpha").at("europe-west1").start();
    google.submit("alpha").load();
    rig.watch(ALPHA);

    assertThat(rig.value("running_jobs", "pool=" + PROD, INTERACTIVE)).isEqualTo(1);
    assertThat(rig.value("pending_jobs", "pool=" + PROD, "priority=batch")).isEqualTo(1);
    assertThat(rig.value("running_jobs", "pool=alpha", "region=europe-west1", INTERACTIVE))
        .isEqualTo(1);
    assertThat(rig.sum("pending_jobs")).isEqualTo(1);
    assertThat(rig.sum("jobs_submitted_total")).as("they predate the watch").isZero();
  }

  @Test
  void followsEveryPageEvenAnEmptyOneAndFetchesNoQueryText() {
    google.pageSize = 7;
    google.emptyPages = true;
    IntStream.range(0, 100).forEach(i -> google.submit("alpha", rig.now - i * 2_000L));
    rig.watch(ALPHA);

    assertThat(rig.value("pending_jobs", INTERACTIVE)).isEqualTo(100);
    assertThat(rig.value("project_queue_fill_ratio", INTERACTIVE)).isEqualTo(0.1);
    assertThat(rig.sent.toString()).contains("job_99").doesNotContain(FakeJob.SECRET, "@example");
  }

  @Test
  void aJobThatBeganAndEndedBetweenTwoPollsIsCountedOnceWithItsOwnTimes() {
    rig.watch(ALPHA);
    FakeJob job = google.submit("alpha");
    rig.now += 300;
    job.start();
    rig.now += 1_200;
    job.finish();
    rig.run(400);

    assertThat(rig.sum("jobs_submitted_total")).isEqualTo(1);
    assertThat(rig.sum("jobs_started_total")).isEqualTo(1);
    assertThat(rig.sum("jobs_finished_total", "outcome=succeeded")).isEqualTo(1);
    assertThat(rig.sum("queue_wait_seconds_sum")).isEqualTo(0.3);
    assertThat(rig.sum("job_run_seconds_sum")).isEqualTo(1.2);
    assertThat(rig.sum("pending_job_seconds_total")).isEqualTo(0.3);
    assertThat(rig.sum("running_job_seconds_total")).isEqualTo(1.2);
  }

  @Test
  void aJobPendingForADayIsFollowedToItsEndWithoutListingThatDay() {
    FakeJob old = google.submit("alpha", rig.now - DAY_MS).batch();
    IntStream.range(1, 500)
        .forEach(i -> google.submit("alpha", rig.now - i * 120_000L).start().finish());
    rig.watch(ALPHA);
    assertThat(rig.sum("oldest_pending_age_seconds")).isBetween(86_400.0, 86_402.0);

    old.fail("timeout", "The job timed out.");
    rig.run(200);

    assertThat(rig.sum("pending_jobs")).isZero();
    assertThat(rig.sum("jobs_dropped_total", "reason=queue_timeout")).isEqualTo(1);
    assertThat(rig.sum("queue_wait_seconds_sum", "outcome=dropped")).isBetween(86_400.0, 86_402.0);
    assertThat(rig.sum("jobs_finished_total")).isZero();
    assertThat(rig.sent).allMatch(call -> call.said().body().path("jobs").size() <= 1);
  }

  @ParameterizedTest
  @CsvSource({
    "false, stopped, Job execution was cancelled: User requested cancellation, jobs_dropped_total, reason=cancelled",
    "false, stopped, Job execution was cancelled: Job timed out after 2 sec, jobs_dropped_total, reason=job_timeout",
    "false, resourcesExceeded, The job timed out in the queue, jobs_dropped_total, reason=queue_timeout",
    "false, invalidQuery, Unrecognized name: queue timeout, jobs_finished_total, outcome=failed",
    "true, stopped, Job execution was cancelled, jobs_finished_total, outcome=cancelled",
    "true, timeout, Operation timed out after 6.0 hours, jobs_finished_total, outcome=failed"
  })
  void tellsHowAJobEnded(boolean ran, String reason, String message, String metric, String label) {
    rig.watch(ALPHA);
    FakeJob job = google.submit("alpha");
    if (ran) {
      job.start();
    }
    rig.now += 2_000;
    job.fail(reason, message);
    rig.run(37);

    assertThat(rig.sum(metric, label)).isEqualTo(1);
    assertThat(rig.sum("jobs_dropped_total") + rig.sum("jobs_finished_total")).isEqualTo(1);
  }

  @Test
  void aScriptsStatementsStandForIt() {
    rig.watch(ALPHA);
    FakeJob script = google.submit("alpha").statement("SCRIPT").start();
    FakeJob first = google.submit("alpha").childOf(script).in(PROD).start();
    rig.run(200);
    assertThat(rig.sum("running_jobs")).isEqualTo(1);
    assertThat(rig.scrape().labelValues("sluice_running_jobs", "pool")).containsExactly(PROD);

    first.finish();
    google.submit("alpha").childOf(script).in(PROD).start().finish();
    script.finish();
    FakeJob quick = google.submit("alpha").statement("SCRIPT").start();
    google.submit("alpha").childOf(quick).in(PROD).start().finish();
    quick.finish();
    rig.run(200);

    assertThat(rig.sum("running_jobs")).isZero();
    assertThat(rig.sum("jobs_submitted_total")).isEqualTo(3);
    assertThat(rig.sum("jobs_finished_total")).isEqualTo(3);
  }

  @Test
  void aJobThatIsSlowToShowOrMissesAPollIsCountedOnce() {
    google.submit("alpha").start();
    rig.watch(ALPHA);
    FakeJob job = google.submit("alpha").start().hidden(true);
    rig.run(45);
    job.hidden(false);
    rig.run(100);
    job.hidden(true);
    rig.run(6);
    assertThat(rig.sum("running_jobs")).isEqualTo(2);
    job.hidden(false).finish();
    rig.run(100);

    assertThat(rig.sum("jobs_submitted_total")).isEqualTo(1);
    assertThat(rig.sum("jobs_finished_total")).isEqualTo(1);
  }

  @Test
  void aDeletedJobLeavesTheCountsAndIsGivenNoOutcome() {
    FakeJob job = google.submit("alpha").start();
    rig.watch(ALPHA);
    job.hidden(true);
    rig.run(20);

    assertThat(rig.value("running_jobs", INTERACTIVE)).isZero();
    assertThat(rig.sum("jobs_finished_total")).isZero();
  }

  @Test
  void newJobsAreSeenAlthoughOurClockIsFarAheadOfGoogles() {
    rig.googleAheadMs = -300_000;
    rig.watch(ALPHA);
    rig.run(310);
    google.submit("alpha").start().finish();
    rig.run(31);

    assertThat(rig.sum("jobs_finished_total")).isEqualTo(1);
  }

  @Test
  void onlyTheNamedLocationsAreWatched() {
    google.submit("alpha").at("EU").start();
    google.submit("alpha").start();
    google.unreachable = Set.of("asia-east1");
    rig.watch(ALPHA + ", locations: [eu]");

    assertThat(rig.scrape().labelValues("sluice_running_jobs", "region")).containsExactly("EU");
    assertThat(rig.sum("watch_errors_total")).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void everyJobOfARandomLoadIsCountedOnceThroughErrorsAndSlowPages(long seed) {
    Random random = new Random(seed);
    google.pageSize = 20;
    rig.latencyMs = asked -> (long) random.nextInt(700);
    rig.watch("projects: [alpha, beta]");
    google.fault = asked -> random.nextInt(40) == 0 ? Said.DOWN : null;
    RandomJobs jobs = new RandomJobs(google, random, () -> rig.now);
    for (int i = 0; i < 1_500; i++) {
      jobs.step();
      rig.run(random.nextInt(200) == 0 ? 70 : 0.2);
      if (random.nextInt(100) == 0) {
        google.unreachable = google.unreachable.isEmpty() ? Set.of("EU") : Set.of();
      }
    }
    jobs.endAll();
    google.fault = asked -> null;
    google.unreachable = Set.of();
    rig.run(200);

    Exposition scrape = rig.scrape();
    assertThat(scrape.sum("sluice_watch_errors_total")).isPositive();
    jobs.totals.forEach((metric, total) ->
        assertThat(Math.round(scrape.sum("sluice_" + metric) * 1000)).as(metric).isEqualTo(total));
    assertThat(scrape.sum("sluice_running_jobs") + scrape.sum("sluice_pending_jobs")).isZero();
  }
}
