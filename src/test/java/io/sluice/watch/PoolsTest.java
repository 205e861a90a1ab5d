package io.sluice.watch;

import static io.sluice.watch.Rig.INTERACTIVE;
import static io.sluice.watch.Rig.PROD;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.Said;
import io.sluice.watch.standin.StandIn;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolsTest {
  private static final String BOTH = "projects: [alpha, beta], admin_projects: [admin]";
  private static final String POOL = "pool=" + PROD;

  private final Rig rig = new Rig();
  private final StandIn google = rig.google;

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void theLimitIsTheRunningCountWhileAJobWaitsAndIsKeptForAQuarterOfAnHour() {
    FakeJob waiting = threeRunAndOneWaits(0);
    rig.watch(BOTH);
    assertThat(rig.has("concurrency_limit")).as("after one poll").isFalse();

    rig.run(16);
    assertThat(rig.value("concurrency_limit")).isEqualTo(3);
    assertThat(rig.value("dynamic_concurrency_threshold")).isEqualTo(3);
    assertThat(rig.value("target_job_concurrency")).isZero();
    assertThat(rig.value("capacity_slots")).isEqualTo(500);
    assertThat(rig.value("queueing_seconds_total", "cause=threshold")).isBetween(9.0, 12.0);

    waiting.fail("stopped", "");
    rig.run(14 * 60);
    assertThat(rig.value("concurrency_limit")).isEqualTo(3);
    assertThat(rig.value("queueing_seconds_total", "cause=threshold")).isLessThan(20);
    rig.run(70);
    assertThat(rig.has("concurrency_limit")).isFalse();
  }

  @Test
  void aTargetThatBindsHidesTheThreshold() {
    threeRunAndOneWaits(3);
    rig.watch(BOTH);
    rig.run(10);

    assertThat(rig.value("concurrency_limit")).isEqualTo(3);
    assertThat(rig.has("dynamic_concurrency_threshold")).isFalse();
    assertThat(rig.value("queueing_seconds_total", "cause=target")).isPositive();
    assertThat(rig.value("queueing_seconds_total", "cause=threshold")).isZero();
  }

  @Test
  void anObservedLimitGoesWhenMoreJobsRun() {
    FakeJob waiting = threeRunAndOneWaits(10);
    rig.watch(BOTH);
    rig.run(10);
    assertThat(rig.value("dynamic_concurrency_threshold")).isEqualTo(3);

    waiting.start();
    rig.run(6);
    assertThat(rig.has("concurrency_limit")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"MERGE", "INSERT", "SCRIPT", "continuous", "batch"})
  void aJobThatMayWaitForSomethingElseShowsNoLimit(String kind) {
    FakeJob waiting = threeRunAndOneWaits(0);
    switch (kind) {
      case "continuous" -> waiting.continuous();
      case "batch" -> waiting.batch();
      default -> waiting.statement(kind);
    }
    rig.watch(BOTH);
    rig.run(60);

    assertThat(rig.sum("pending_jobs", POOL)).isEqualTo(1);
    assertThat(rig.has("concurrency_limit")).isFalse();
    assertThat(rig.sum("queueing_seconds_total")).isZero();
  }

  @Test
  void aPoolWithAnUnwatchedProjectIsIncompleteAndShowsNoLimit() {
    threeRunAndOneWaits(0);
    google.admin.reserve("other", 0, "projects/gamma");
    rig.watch("projects: [alpha]");
    rig.run(20);

    assertThat(rig.value("watch_pool_complete", POOL)).isZero();
    assertThat(rig.value("running_jobs", POOL, INTERACTIVE)).isEqualTo(2);
    assertThat(rig.value("capacity_slots", POOL)).as("its jobs name the admin").isEqualTo(500);
    assertThat(rig.has("concurrency_limit") || rig.has("queueing_seconds_total")).isFalse();
    assertThat(rig.value("watch_pool_complete", "pool=admin:US.other")).isZero();
    assertThat(rig.scrape().labelValues("sluice_jobs_started_total", "pool")).containsOnly(PROD);
  }

  @Test
  void aReservationThatCannotBeReadIsIncomplete() {
    threeRunAndOneWaits(0);
    google.fault = asked -> asked.project().equals("admin") ? Said.DENIED : null;
    rig.watch(BOTH);
    rig.run(20);

    assertThat(rig.value("watch_pool_complete")).isZero();
    assertThat(rig.has("target_job_concurrency") || rig.has("capacity_slots")).isFalse();
    assertThat(rig.sum("watch_errors_total", "project=admin")).isPositive();
    assertThat(rig.has("watch_last_success_timestamp_seconds", "project=admin")).isFalse();
    assertThat(rig.log).singleElement().asString().contains("reservations.list", Chore.VIEWER);
  }

  @Test
  void aPendingJobThatNamesNoReservationIsPlacedByItsProjectsAssignment() {
    google.admin.reserve("prod", 0, "projects/alpha");
    google.submit("alpha");
    google.submit("beta");
    rig.watch(BOTH);

    assertThat(rig.sum("project_pending_jobs", POOL, "project=alpha")).isEqualTo(1);
    assertThat(rig.sum("project_pending_jobs", "pool=beta", "project=beta")).isEqualTo(1);
  }

  @Test
  void anInheritedAssignmentIsSearchedForWithinGooglesLimit() {
    google.admin.reserve("prod", 0, "organizations/1");
    List<String> projects = IntStream.range(0, 20).mapToObj(i -> "p" + i).toList();
    projects.forEach(google::submit);
    rig.watch("projects: " + projects);
    rig.run(240);

    assertThat(rig.value("pending_jobs", POOL, INTERACTIVE)).isEqualTo(20);
    assertThat(rig.sum("pending_jobs")).isEqualTo(20);
    assertThat(google.overLimit()).isZero();
    assertThat(rig.log).singleElement().asString().contains("organizations/1", "--discover");
  }

  @Test
  void whereNothingRunsNoLimitIsObserved() {
    threeInheritAndEachHasAPendingJob();
    rig.run(120);

    assertThat(rig.value("pending_jobs", POOL, INTERACTIVE)).isEqualTo(3);
    assertNoLimit();
  }

  @Test
  void aJobWhosePoolIsAGuessShowsNoLimitThere() {
    google.admin.reserve("prod", 0, "organizations/1");
    google.fault = asked -> asked.path().endsWith(":searchAllAssignments") ? Said.DOWN : null;
    google.submit("alpha").statement(null).start();
    google.submit("alpha");
    rig.watch(BOTH);
    rig.run(60);

    assertThat(rig.sum("running_jobs", "pool=alpha")).isEqualTo(1);
    assertNoLimit();
  }

  @Test
  void aJobFillsItsProjectsQueueAtOnceAndIsCountedWhenItsPoolIsKnown() {
    threeInheritAndEachHasAPendingJob();
    for (int second = 0; second < 31 && rig.sum("pending_jobs") < 3; second++) {
      rig.run(1);
    }
    assertThat(rig.sum("pending_jobs", POOL)).isLessThan(3);
    assertThat(rig.sum("project_queue_fill_ratio")).isEqualTo(0.003);
    rig.run(60);

    assertThat(rig.sum("jobs_submitted_total", POOL)).isEqualTo(3);
    assertThat(rig.sum("jobs_submitted_total")).isEqualTo(3);
    assertThat(rig.sum("pending_job_seconds_total", POOL))
        .isPositive()
        .isEqualTo(rig.sum("pending_job_seconds_total"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobThatNeverRanIsCountedWhereASearchSaysOrFailingThatOnDemand(boolean searchWorks) {
    google.fault =
        asked -> !searchWorks && asked.path().endsWith(":searchAllAssignments") ? Said.DOWN : null;
    threeInheritAndEachHasAPendingJob().forEach(job -> job.fail("stopped", ""));
    rig.run(200);

    for (String counter : List.of("jobs_submitted_total", "jobs_dropped_total")) {
      assertThat(rig.sum(counter)).as(counter).isEqualTo(3);
      assertThat(rig.sum(counter, POOL)).as(counter).isEqualTo(searchWorks ? 3 : 0);
    }
  }

  @Test
  void discoveryFindsProjectsAndKeepsLooking() {
    google.admin.reserve("prod", 0, "projects/alpha");
    google.admin.listProjects("beta", "closed");
    google.fault = asked -> asked.project().equals("closed") ? Said.DENIED : null;
    rig.watch("discover: true, admin_projects: [admin]");
    assertThat(watched()).containsExactly("alpha", "beta");
    assertThat(rig.value("watch_pool_complete", POOL)).isEqualTo(1);

    google.admin.reserve("prod", 0, "projects/gamma");
    google.admin.listProjects("delta");
    rig.run(310);
    assertThat(watched()).containsExactly("alpha", "delta", "gamma");

    google.fault = asked -> Said.DOWN;
    rig.run(900);
    assertThat(watched()).containsExactly("alpha", "delta", "gamma");
  }

  @Test
  void havingFoundNoProjectLooksBlind() {
    rig.watch("discover: true");
    assertThat(rig.value("watch_last_success_timestamp_seconds")).isZero();
  }

  @Test
  void projectsAreNeverFolded() {
    String[] projects = IntStream.range(0, 600).mapToObj(i -> "p" + i).toArray(String[]::new);
    Stream.of(projects).forEach(project -> google.submit(project).start());
    google.admin.listProjects(projects);
    rig.watch("discover: true");

    assertThat(rig.scrape().labelValues("sluice_running_jobs", "pool"))
        .containsExactlyInAnyOrder(projects);
  }

  @Test
  void timeoutsAreLeftOutUnlessTheyAreConfigured() {
    google.submit("alpha", rig.now - 300_000);
    google.submit("beta", rig.now - 300_000);
    rig.watch(BOTH, "queue_timeouts: [{resource: projects/alpha, interactive_ms: 600000}]");

    assertThat(rig.value("project_queue_timeout_seconds")).isEqualTo(600);
    assertThat(rig.value("project_queueing_enabled")).isEqualTo(1);
    assertThat(rig.value("queue_timeout_used_ratio")).isBetween(0.5, 0.51);
    assertThat(rig.has("queue_timeout_used_ratio", "pool=alpha", INTERACTIVE)).isTrue();
    assertThat(rig.sent).as("no query").allMatch(call -> call.asked().body() == null);
  }

  @Test
  void timeoutsAreReadHourlyWhereThereAreJobs() {
    google.admin.setInteractiveTimeout("alpha", 60_000);
    google.submit("alpha").start();
    rig.watch(BOTH + ", read_timeouts: true, billing_project: payer");
    rig.run(3_000);
    assertThat(rig.value("project_queue_timeout_seconds", INTERACTIVE)).isEqualTo(60);
    assertThat(rig.value("project_queue_timeout_seconds", "priority=batch")).isEqualTo(86_400);

    google.admin.setInteractiveTimeout("alpha", -1);
    rig.run(700);
    assertThat(rig.value("project_queueing_enabled", INTERACTIVE)).isZero();
    assertThat(rig.sent.stream().filter(call -> call.asked().body() != null))
        .hasSize(2)
        .allMatch(call -> call.asked().project().equals("payer"));
  }

  private FakeJob threeRunAndOneWaits(int target) {
    google.admin.reserve("prod", target, "projects/alpha", "projects/beta");
    Stream.of("alpha", "alpha", "beta").forEach(project -> google.submit(project).in(PROD).start());
    return google.submit("alpha").in(PROD);
  }

  private List<FakeJob> threeInheritAndEachHasAPendingJob() {
    google.admin.reserve("prod", 0, "organizations/1");
    rig.watch("projects: [alpha, beta, gamma], admin_projects: [admin]");
    return Stream.of("alpha", "beta", "gamma").map(google::submit).toList();
  }

  private void assertNoLimit() {
    assertThat(rig.has("concurrency_limit")).isFalse();
    assertThat(rig.has("dynamic_concurrency_threshold")).isFalse();
    assertThat(rig.sum("queueing_seconds_total")).isZero();
  }

  private Set<String> watched() {
    return rig.scrape().labelValues("sluice_watch_last_success_timestamp_seconds", "project");
  }
}
