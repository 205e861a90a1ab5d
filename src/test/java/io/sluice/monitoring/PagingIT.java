package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** From a queue in the jar, through Prometheus and Alertmanager, to a pager. */
class PagingIT {
  private static final String LEASES = "/api/v1/projects/alpha/leases";
  private static final String TWO_AT_A_TIME =
      """
      reservations:
        - {id: "admin:US.prod", slot_capacity: 500, target_job_concurrency: 2, assignees: [organizations/1]}
      """;

  /**
   * Pending ones too, since most take longer to fire than this test runs; but not the two that one
   * slow scrape makes pending.
   */
  private static final String CRITICAL =
      "ALERTS{severity='critical', alertname!~'SluiceDown|SluiceMetricsAbsent'}";

  private static final Duration SECOND = Duration.ofSeconds(1);

  @TempDir Path home;
  private int submitted;
  private int finished;

  @Test
  void aBusyQueuePagesNobodyAndAFullOneNamesItsProject() throws IOException {
    try (Alertmanager alertmanager = Alertmanager.start(home);
        SluiceJar sluice = SluiceJar.serve(home, TWO_AT_A_TIME);
        Prometheus prometheus = Prometheus.scraping(sluice, home, alertmanager.address())) {
      Api api = sluice.api();
      while (submitted < 50) {
        submit(api).ok();
      }
      Instant busy = Instant.now();
      eventually(() -> {
        api.post(LEASES + "/j" + finished++ + "/finish", "").ok();
        submit(api).ok();
        // Recorded each time that the rules are evaluated while jobs wait.
        return prometheus.hasValue(
            "count_over_time(sluice:threshold_while_queueing:max[5m]) >= 10");
      });
      assertThat(prometheus.hadValue("sluice_pending_jobs > 40", busy, SECOND)).isTrue();
      assertThat(prometheus.ruleHealth()).containsOnly("ok");
      assertThat(prometheus.hadValue(CRITICAL, busy, SECOND)).isFalse();
      assertThat(alertmanager.pages()).isEmpty();

      while (submitted - finished < 2 + 1000) {
        submit(api).ok();
      }
      assertThat(submit(api).status()).isEqualTo(403);

      eventually(() -> queueFull(alertmanager).isPresent());
      JsonNode page = queueFull(alertmanager).orElseThrow();
      assertThat(page.at("/labels/project").asString()).isEqualTo("alpha");
      assertThat(page.at("/annotations/summary").asString())
          .isEqualTo("The queue of project alpha in US is full: 1 job(s) refused in 5 minutes.");
      assertThat(prometheus.hadValue(CRITICAL, busy, SECOND)).isTrue();
    }
  }

  private Api.Answer submit(Api api) {
    return api.post(LEASES, "{'jobId': 'j" + submitted++ + "', 'ttlMs': 600000}");
  }

  private static Optional<JsonNode> queueFull(Alertmanager alertmanager) {
    return alertmanager.pages().stream()
        .filter(page -> page.at("/labels/alertname").asString().equals("SluiceQueueFull"))
        .findFirst();
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(Child.PATIENCE).pollInSameThread().until(condition);
  }
}
