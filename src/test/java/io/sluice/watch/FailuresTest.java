package io.sluice.watch;

import static io.sluice.watch.Rig.INTERACTIVE;
import static io.sluice.watch.Rig.PROD;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.Said;
import io.sluice.watch.standin.StandIn;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.ObjectMapper;

class FailuresTest {
  private static final String ALPHA = "projects: [alpha]";
  private static final String LAST_SUCCESS = "watch_last_success_timestamp_seconds";

  private final Rig rig = new Rig();
  private final StandIn google = rig.google;

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void inAnOutageTheLastStateStandsThenGoesAndNothingIsLost() {
    google.admin.reserve("prod", 0, "projects/alpha");
    FakeJob waiting = google.submit("alpha").in(PROD);
    rig.watch(ALPHA + ", admin_projects: [admin]");
    double lastSuccess = rig.value(LAST_SUCCESS);
    google.fault = asked -> Said.DOWN;
    rig.run(100);
    assertThat(rig.value("pending_jobs", INTERACTIVE)).isEqualTo(1);

    waiting.start().finish();
    google.submit("alpha").in(PROD).start().finish();
    rig.run(500);
    for (String gauge :
        List.of(
            "pending_jobs",
            "running_jobs",
            "pending_jobs_peak",
            "oldest_pending_age_seconds",
            "queue_fill_ratio",
            "project_pending_jobs",
            "project_queue_fill_ratio")) {
      assertThat(rig.has(gauge)).as(gauge).isFalse();
    }
    assertThat(rig.watcher.pools()).isEmpty();
    assertThat(rig.value("watch_pool_complete")).isZero();
    assertThat(rig.value(LAST_SUCCESS)).isEqualTo(lastSuccess);
    assertThat(rig.value("watch_errors_total", "project=alpha", "reason=unavailable"))
        .as("ten minutes of backing off")
        .isBetween(10.0, 16.0);

    google.fault = asked -> null;
    rig.run(125);
    assertThat(rig.value("pending_jobs", INTERACTIVE)).isZero();
    assertThat(rig.sum("jobs_finished_total")).isEqualTo(2);
    assertThat(rig.value("watch_pool_complete")).isEqualTo(1);
    assertThat(rig.log.stream().filter(line -> line.contains("jobs of project alpha")))
        .containsExactly(
            "Cannot list the jobs of project alpha. HTTP 503 The service is unavailable.",
            "Can list the jobs of project alpha again.");
  }

  @Test
  void aStaleProjectLeavesItsPoolWithLowerBoundsAndNoZeros() {
    google.admin.reserve("prod", 0, "projects/alpha", "projects/beta");
    google.submit("alpha").in(PROD);
    google.submit("beta").in(PROD).start();
    rig.watch("projects: [alpha, beta]");
    google.fault = asked -> asked.project().equals("alpha") ? Said.DOWN : null;
    rig.run(130);

    assertThat(rig.value("running_jobs")).isEqualTo(1);
    assertThat(rig.has("pending_jobs")).isFalse();
    assertThat(rig.value("watch_pool_complete")).isZero();
  }

  @Test
  void aPollWhoseSecondPageFailsChangesNothing() {
    google.pageSize = 2;
    IntStream.range(0, 5).forEach(i -> google.submit("alpha"));
    rig.watch(ALPHA);
    google.fault = asked -> asked.query().containsKey("pageToken") ? Said.DOWN : null;
    rig.run(90);

    assertThat(rig.sum("pending_jobs")).isEqualTo(5);
    assertThat(rig.sum("watch_errors_total", "reason=unavailable")).isPositive();
  }

  @Test
  void anUnreachableLocationAgesOutWhileTheOthersStayFresh() {
    google.submit("alpha").at("EU");
    rig.watch(ALPHA);
    double lastSuccess = rig.value(LAST_SUCCESS);
    google.unreachable = Set.of("EU");
    rig.run(60);
    assertThat(rig.sum("pending_jobs", "region=EU")).isEqualTo(1);

    google.submit("alpha").start();
    rig.run(90);
    assertThat(rig.has("pending_jobs", "region=EU")).isFalse();
    assertThat(rig.sum("running_jobs", "region=US")).isEqualTo(1);
    assertThat(rig.sum("watch_errors_total", "reason=unreachable")).isPositive();
    assertThat(rig.value(LAST_SUCCESS)).isEqualTo(lastSuccess);

    google.unreachable = Set.of();
    rig.run(6);
    assertThat(rig.sum("pending_jobs", "region=EU")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDenialOrRedactedJobsNameThePermissionAndItsRoleOnce(boolean redacted) {
    google.submit("alpha");
    google.redacting = redacted;
    google.fault = asked -> redacted ? null : Said.DENIED;
    rig.watch(ALPHA);
    assertThat(rig.log).hasSize(1);
    rig.run(200);

    assertThat(rig.log)
        .singleElement()
        .asString()
        .contains("bigquery.jobs.listAll", "roles/bigquery.resourceViewer on project alpha");
    assertThat(rig.sum("watch_errors_total", "reason=permission_denied")).isPositive();
    assertThat(rig.value(LAST_SUCCESS)).isZero();
    assertThat(rig.has("pending_jobs")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 429})
  void aRateLimitIsNoMissingPermissionAndIsBackedOffFrom(int status) {
    google.fault = asked -> status == 403 ? Said.RATE_LIMITED : Said.TOO_MANY;
    rig.watch(ALPHA);
    rig.run(130);

    List<Long> polls = rig.polls("alpha");
    assertThat(polls.get(1) - polls.get(0)).isBetween(7_500L, 10_500L);
    assertThat(polls.get(2) - polls.get(1)).isBetween(15_000L, 20_500L);
    assertThat(polls.get(4) - polls.get(3)).isBetween(45_000L, 60_500L);
    assertThat(rig.sum("watch_errors_total", "reason=rate_limited")).isEqualTo(polls.size());
    assertThat(rig.log).singleElement().asString().doesNotContain("roles/");
  }

  @Test
  void retryAfterIsHonoured() {
    google.fault = asked -> Said.TOO_MANY;
    rig.retryAfterMs = 90_000;
    rig.watch(ALPHA);
    rig.run(85);
    assertThat(rig.polls("alpha")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"<html>Sign in</html>\"",
        "{\"jobs\": {}}",
        "{\"error\": {}}",
        "{\"nextPageToken\": \"again\"}",
        "{\"jobs\": [{\"jobReference\": {\"jobId\": \"j\"}, \"configuration\": {\"query\": {}}, \"state\": \"PENDING\"}]}"
      })
  void aStrangeAnswerIsAnErrorAndNotAnEmptyQueue(String body) throws IOException {
    Said strange = new Said(200, new ObjectMapper().readTree(body));
    google.fault = asked -> strange;
    rig.watch(ALPHA);

    assertThat(rig.sum("watch_errors_total", "reason=invalid")).isEqualTo(1);
    assertThat(rig.value(LAST_SUCCESS)).isZero();
  }
}
