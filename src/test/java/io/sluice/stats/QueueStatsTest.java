package io.sluice.stats;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import io.sluice.telemetry.Scrapes;
import io.sluice.testing.Exposition;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueStatsTest {
  private static final String INTERACTIVE = "priority=interactive";
  private static final String PROD = "pool=admin:US.prod";

  private final ObservedEngine queues =
      new ObservedEngine(ObservedEngine.settings(2, 4), StatsSettings.DEFAULTS);

  @Test
  void aReservationHasAllItsCountersAtZeroFromItsCreation() {
    queues.reserve("prod", 50, 3);
    Exposition empty = queues.scrape();

    queues.handle(
        new Command.CreateAssignment(
            ReservationId.parse("admin:US.prod"),
            null,
            new ProjectId("a"),
            Assignment.JobType.QUERY));
    queues.submit("a", 8).subList(0, 7).forEach(queues::finish);
    Set<Exposition.Series> later = queues.scrape().values().keySet();

    assertThat(later)
        .filteredOn(series ->
            series.labels().containsKey("pool") && !series.labels().containsKey("project"))
        .hasSizeGreaterThan(130)
        .isSubsetOf(empty.values().keySet());
    assertThat(empty.select("sluice_jobs_dropped_total", PROD).values())
        .hasSize(10)
        .containsOnly(0.0);
    assertThat(
            empty.value(
                "sluice_dynamic_concurrency_threshold", PROD, "pool_type=reservation", "region=US"))
        .isEqualTo(5);
    assertThat(empty.value("sluice_target_job_concurrency", PROD)).isEqualTo(3);
    assertThat(empty.value("sluice_concurrency_limit", PROD)).isEqualTo(3);
    assertThat(empty.value("sluice_batch_concurrency_limit", PROD)).isEqualTo(2);
    assertThat(empty.value("sluice_capacity_slots", PROD)).isEqualTo(50);
    assertThat(empty.value("sluice_folded_projects", "region=US")).isZero();
  }

  @Test
  void gaugesShowTheQueuesWithAgesAsOfTheScrape() {
    queues.reserve("prod", 40, 0, "a", "b");
    queues.setTimeout("a", 10_000);
    queues.submit("b");
    queues.submit("a", 6);
    queues.advance(ofMillis(2_500));

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_running_jobs", INTERACTIVE)).isEqualTo(4);
    assertThat(scrape.value("sluice_pending_jobs", INTERACTIVE)).isEqualTo(3);
    assertThat(scrape.value("sluice_oldest_pending_age_seconds", INTERACTIVE)).isEqualTo(2.5);
    assertThat(scrape.value("sluice_queue_fill_ratio", INTERACTIVE)).isEqualTo(0.75);
    assertThat(scrape.value("sluice_queue_timeout_used_ratio", INTERACTIVE)).isEqualTo(0.25);
    assertThat(scrape.value("sluice_allocated_slots")).isEqualTo(40);
    assertThat(scrape.value("sluice_project_running_jobs", PROD, "project=b", INTERACTIVE))
        .isEqualTo(1);
    assertThat(scrape.value("sluice_project_pending_jobs", PROD, "project=a", INTERACTIVE))
        .isEqualTo(3);
    assertThat(scrape.value("sluice_project_oldest_pending_age_seconds", "project=a", INTERACTIVE))
        .isEqualTo(2.5);
    assertThat(scrape.value("sluice_project_fair_share_slots", "project=b")).isEqualTo(20);
    assertThat(scrape.value("sluice_project_queue_fill_ratio", "project=a", INTERACTIVE))
        .isEqualTo(0.75);
    assertThat(scrape.value("sluice_project_queue_limit", "project=a", INTERACTIVE)).isEqualTo(4);
    assertThat(scrape.value("sluice_project_queue_timeout_seconds", "project=a", INTERACTIVE))
        .isEqualTo(10);
    assertThat(scrape.value("sluice_project_queue_timeout_seconds", "project=a", "priority=batch"))
        .isEqualTo(86_400);
  }

  @Test
  void aFirstJobThatIsRefusedBringsItsPoolAndProjectToLight() {
    queues.setTimeout("a", -1);
    JobKey key = new JobKey(new ProjectId("a"), "query");
    queues.submit(
        new JobRequest(key, Location.US, JobKind.QUERY, Priority.INTERACTIVE, 0, 0, null));

    Exposition scrape = queues.scrape();
    assertThat(
            scrape.value(
                "sluice_jobs_submitted_total", "pool=a", "pool_type=on_demand", INTERACTIVE))
        .isEqualTo(1);
    assertThat(scrape.value("sluice_jobs_rejected_total", INTERACTIVE, "reason=admission_denied"))
        .isEqualTo(1);
    assertThat(scrape.value("sluice_project_jobs_rejected_total", "reason=admission_denied"))
        .isEqualTo(1);
    assertThat(scrape.value("sluice_project_jobs_rejected_total", "reason=queue_full")).isZero();
    assertThat(scrape.value("sluice_project_queueing_enabled", INTERACTIVE)).isZero();
    assertThat(scrape.value("sluice_project_queueing_enabled", "priority=batch")).isEqualTo(1);
    assertThat(scrape.value("sluice_project_queue_timeout_seconds", INTERACTIVE)).isZero();
    assertThat(scrape.value("sluice_concurrency_limit")).isEqualTo(2);
    assertThat(scrape.select("sluice_target_job_concurrency")).isEmpty();
  }

  @Test
  void waitsFallInTheBucketOfTheirBoundAndAnImmediateStartWaitsZero() {
    List<JobKey> jobs = queues.submit("a", 5);
    queues.pass(ofMillis(100));
    queues.finish(jobs.get(0));
    queues.pass(ofMillis(1));
    queues.finish(jobs.get(1));
    queues.pass(Duration.ofHours(6));

    Exposition scrape = queues.scrape();
    String waits = "sluice_queue_wait_seconds";
    assertThat(scrape.select(waits + "_bucket", INTERACTIVE, "outcome=started").values())
        .containsExactly(2., 3., 4., 4., 4., 4., 4., 4., 4., 4., 4., 4., 4.);
    assertThat(scrape.value(waits + "_sum", INTERACTIVE, "outcome=started")).isEqualTo(0.201);
    assertThat(scrape.value(waits + "_bucket", INTERACTIVE, "outcome=dropped", "le=10800.0"))
        .isZero();
    assertThat(scrape.value(waits + "_bucket", INTERACTIVE, "outcome=dropped", "le=21600.0"))
        .isEqualTo(1);
    assertThat(scrape.value("sluice_job_run_seconds_count", INTERACTIVE)).isEqualTo(2);
    assertThat(scrape.value("sluice_job_run_seconds_sum", INTERACTIVE)).isEqualTo(0.201);
    assertThat(scrape.labelValues(waits + "_bucket", "le"))
        .containsExactlyInAnyOrder(
            "0.0 0.1 1.0 5.0 15.0 60.0 300.0 900.0 3600.0 10800.0 21600.0 86400.0 +Inf"
                .split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({
    "true, SUCCEEDED, finished, outcome=succeeded",
    "true, FAILED, finished, outcome=failed",
    "true, LEASE_EXPIRED, finished, outcome=failed",
    "true, CANCELLED, finished, outcome=cancelled",
    "true, JOB_TIMEOUT, finished, outcome=cancelled",
    "false, QUEUE_TIMEOUT, dropped, reason=queue_timeout",
    "false, JOB_TIMEOUT, dropped, reason=job_timeout",
    "false, RESERVATION_DELETED, dropped, reason=reservation_deleted",
    "false, LEASE_EXPIRED, dropped, reason=lease_expired",
    "false, CANCELLED, dropped, reason=cancelled"
  })
  void eachEndIsCountedOnce(boolean ran, EndReason reason, String family, String label) {
    JobStatus job = queues.engine.job(queues.submit("a", 3).get(ran ? 0 : 2)).status();
    Progress done = new Progress.Done(job.run(), ObservedEngine.START, reason, null);
    queues.stats.record(
        new Event.JobEnded(ObservedEngine.START, new JobStatus(job.job(), job.placement(), done)));

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_jobs_" + family + "_total", INTERACTIVE, label)).isEqualTo(1);
    assertThat(scrape.sum("sluice_jobs_finished_total") + scrape.sum("sluice_jobs_dropped_total"))
        .isEqualTo(1);
  }

  @Test
  void aBurstBetweenScrapesShowsInSumsAndForAMinuteInPeaks() {
    List<JobKey> jobs = queues.submit("a", 3);
    queues.advance(ofMillis(300));
    jobs.forEach(queues::finish);
    queues.pass(ofMillis(59_999));

    for (int reader = 0; reader < 2; reader++) {
      Exposition scrape = queues.scrape();
      assertThat(scrape.value("sluice_running_jobs", INTERACTIVE)).isZero();
      assertThat(scrape.value("sluice_running_jobs_peak", INTERACTIVE)).isEqualTo(2);
      assertThat(scrape.value("sluice_pending_jobs_peak", INTERACTIVE)).isEqualTo(1);
      assertThat(scrape.value("sluice_running_job_seconds_total", INTERACTIVE)).isEqualTo(0.6);
      assertThat(scrape.value("sluice_pending_job_seconds_total", INTERACTIVE)).isEqualTo(0.3);
      assertThat(scrape.value("sluice_slot_seconds_total")).isEqualTo(6);
      assertThat(scrape.value("sluice_queueing_seconds_total", "cause=threshold")).isEqualTo(0.3);
    }
    queues.pass(ofMillis(1));
    assertThat(queues.scrape().sum("sluice_running_jobs_peak")).isZero();
  }

  @Test
  void severalCausesHoldJobsBackAtOnce() {
    queues.reserve("prod", 100, 4, "a");
    for (int i = 0; i < 4; i++) {
      queues.submit(queues.request("a", Location.US, Priority.BATCH, null));
    }
    JobKey key = new JobKey(new ProjectId("a"), "query");
    queues.pass(ofSeconds(3));
    queues.submit(
        new JobRequest(key, Location.US, JobKind.QUERY, Priority.INTERACTIVE, 0, 0, null));
    queues.pass(ofSeconds(4));

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_queueing_seconds_total", "cause=batch_limit")).isEqualTo(7);
    assertThat(scrape.value("sluice_queueing_seconds_total", "cause=backend")).isEqualTo(4);
    assertThat(scrape.sum("sluice_queueing_seconds_total")).isEqualTo(11);
  }

  @Test
  void anIdlePoolAndItsProjectStayFifteenMinutesAndABusyOneStaysOn() {
    queues.submit("busy");
    JobKey job = queues.submit("idle");
    queues.pass(ofMinutes(20));
    queues.finish(job);

    queues.pass(ofMinutes(15).minusMillis(1));
    assertThat(queues.scrape().sum("sluice_jobs_finished_total", "pool=idle")).isEqualTo(1);
    assertThat(queues.scrape().value("sluice_project_running_jobs", "project=idle", INTERACTIVE))
        .isZero();

    queues.pass(ofMillis(1));
    assertThat(queues.scrape().values().keySet())
        .noneMatch(series -> series.labels().containsValue("idle"));
    assertThat(queues.scrape().sum("sluice_running_jobs", "pool=busy")).isEqualTo(1);
  }

  @Test
  void aDeletedReservationShowsItsLastDropsAndThenGoesWhileAnIdleOneStays() {
    queues.reserve("spare", 10, 0);
    ReservationId prod = queues.reserve("prod", 10, 0, "a");
    List<JobKey> jobs = queues.submit("a", 3);
    queues.handle(new Command.DeleteReservation(prod, true));
    queues.pass(ofMinutes(30));
    queues.finish(jobs.get(0));

    queues.pass(ofMinutes(14));
    assertThat(queues.scrape().sum("sluice_jobs_dropped_total", "reason=reservation_deleted"))
        .isEqualTo(2);
    assertThat(queues.scrape().value("sluice_concurrency_limit", PROD)).isZero();

    queues.pass(ofMinutes(1));
    assertThat(queues.scrape().labelValues("sluice_running_jobs", "pool"))
        .containsExactly("admin:US.spare");
  }

  @Test
  void aDeletedAndANewReservationShareTheirSeriesWithTheNewLimits() {
    ReservationId prod = queues.reserve("prod", 10, 0, "a");
    queues.submit("a");
    queues.handle(new Command.DeleteReservation(prod, true));
    queues.reserve("prod", 70, 0, "a");
    queues.submit("a");

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_running_jobs", INTERACTIVE)).isEqualTo(2);
    assertThat(scrape.value("sluice_project_running_jobs", INTERACTIVE)).isEqualTo(2);
    assertThat(scrape.value("sluice_jobs_started_total", INTERACTIVE)).isEqualTo(2);
    assertThat(scrape.value("sluice_concurrency_limit")).isEqualTo(7);
  }

  @Test
  void aMovedQueueWaitsOnInItsNewPool() {
    ReservationId prod = queues.reserve("prod", 10, 0, "a");
    queues.submit("a", 5);
    queues.pass(ofSeconds(1));
    queues.handle(new Command.DeleteAssignment(new AssignmentId(prod, "a")));
    queues.pass(ofSeconds(10));

    Exposition scrape = queues.scrape();
    assertThat(scrape.sum("sluice_pending_job_seconds_total", PROD)).isEqualTo(4);
    assertThat(scrape.sum("sluice_pending_job_seconds_total", "pool=a")).isEqualTo(20);
    assertThat(scrape.sum("sluice_jobs_submitted_total", "pool=a")).isZero();
    assertThat(scrape.sum("sluice_jobs_started_total", "pool=a")).isEqualTo(2);
  }

  @Test
  void countersBeginAtTheRestartAndRecoveredJobsAreNeitherSubmittedNorStarted() {
    queues.reserve("prod", 10, 0, "a");
    queues.submit("a", 3);
    queues.pass(ofMinutes(5));

    ObservedEngine restarted = queues.restart();
    restarted.pass(ofSeconds(2));

    Exposition scrape = restarted.scrape();
    assertThat(scrape.sum("sluice_jobs_submitted_total")).isZero();
    assertThat(scrape.sum("sluice_jobs_started_total")).isZero();
    assertThat(scrape.sum("sluice_pending_job_seconds_total")).isEqualTo(4);
    assertThat(scrape.sum("sluice_slot_seconds_total")).isEqualTo(20);
    assertThat(scrape.sum("sluice_queueing_seconds_total")).isEqualTo(2);
    assertThat(scrape.sum("sluice_oldest_pending_age_seconds")).isEqualTo(302);
    assertThat(restarted.snapshot().pools().get(0).since()).isEqualTo(queues.engine.now());
  }

  @Test
  void theServiceReportsItsTicksItsBackendAndItsCommits() {
    for (int limit : new int[] {8, 6, 7, 5}) {
      queues.handle(new Command.SetBackendLimit(limit));
      queues.pass(ofSeconds(1));
    }
    queues.advance(ofSeconds(40));
    queues.stats.commitTook(ofMillis(4).toNanos());

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_start_timestamp_seconds", "version=test"))
        .isEqualTo(1_800_000_000);
    assertThat(scrape.value("sluice_engine_tick_timestamp_seconds")).isEqualTo(1_800_000_004);
    assertThat(scrape.value("sluice_leader")).isEqualTo(1);
    assertThat(scrape.value("sluice_backend_concurrency_limit")).isEqualTo(5);
    assertThat(scrape.value("sluice_backend_limit_cuts_total")).isEqualTo(2);
    assertThat(scrape.value("sluice_store_commit_seconds_bucket", "le=0.0025")).isZero();
    assertThat(scrape.value("sluice_store_commit_seconds_bucket", "le=0.005")).isEqualTo(1);
    assertThat(scrape.value("sluice_store_commit_seconds_sum")).isEqualTo(0.004);
  }

  @Test
  void laterEventsDoNotReachASnapshot() {
    List<JobKey> jobs = queues.submit("a", 7);
    Snapshot snapshot = queues.snapshot();
    String before = Scrapes.text(snapshot, "test");

    queues.submit("a");
    queues.pass(ofSeconds(1));
    queues.handle(new Command.Cancel(jobs.get(5)));
    jobs.subList(0, 5).forEach(queues::finish);
    queues.stats.commitTook(1);

    assertThat(Scrapes.text(queues.snapshot(), "test")).isNotEqualTo(before);
    assertThat(Scrapes.text(snapshot, "test")).isEqualTo(before);
  }
}
