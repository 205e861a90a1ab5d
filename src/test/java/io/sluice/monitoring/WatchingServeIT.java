package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.deploy.Helm;
import io.sluice.deploy.Manifests;
import io.sluice.deploy.Pod;
import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** {@code sluice watch} pointed at {@code sluice serve}, whose own metrics say what is true. */
class WatchingServeIT {
  private static final String SERVICE =
      """
      capacity: {on_demand_slots: 30}
      reservations:
        - {id: "admin:US.prod", slot_capacity: 500, target_job_concurrency: 4, assignees: [projects/alpha, projects/beta]}
        - {id: "admin:US.tiny", slot_capacity: 500, target_job_concurrency: 1, assignees: [projects/full, projects/hasty]}
      queue_timeouts:
        - {resource: projects/hasty, interactive_ms: 50}
      """;
  private static final List<String> PROJECTS = List.of("alpha", "beta", "solo");
  private static final String GAUGES =
      "sluice_(project_)?(running_jobs|pending_jobs|queue_fill_ratio)";
  private static final String COUNTERS =
      "sluice_(jobs_(submitted|started|dropped|finished)_total|(running|pending)_job_seconds_total"
          + "|(queue_wait|job_run)_seconds_.*)";

  @TempDir Path home;
  private SluiceJar serve;
  private Path token;

  @BeforeEach
  void startTheService() throws IOException {
    serve = SluiceJar.serve(home, SERVICE);
    token = Files.writeString(home.resolve("token"), "any");
  }

  @AfterEach
  void stopTheService() {
    serve.close();
  }

  @Test
  void itsGaugesEqualTheServicesUnderLoadAndItsCountersOnceTheLoadEnds() {
    try (SluiceJar watch =
        SluiceJar.start(
            SluiceJar.command(
                "watch",
                "--project=solo",
                "--discover",
                "--admin-project=admin",
                "--interval=200ms",
                "--endpoint=" + serve.url(),
                "--token-file=" + token,
                "--listen=127.0.0.1:0"))) {
      eventually(() -> assertThat(watch.api().get("/readyz").status()).isEqualTo(200));
      Random random = new Random(7);
      List<String> open = new ArrayList<>(List.of(submit("full", "INTERACTIVE")));
      submit("hasty", "INTERACTIVE");
      for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 60; i++) {
          String priority = random.nextInt(4) == 0 ? "BATCH" : "INTERACTIVE";
          open.add(submit(PROJECTS.get(random.nextInt(PROJECTS.size())), priority));
          if (i % 2 == 1) {
            end(open.remove(1 + random.nextInt(Math.min(10, open.size() - 1))), random);
          }
        }
        eventually(() -> assertEqual(watch, GAUGES));
        assertTheOldestWaitsAgree(watch);
      }
      eventually(() -> {
        Exposition seen = scrape(watch);
        assertThat(seen.value("sluice_concurrency_limit", "pool=admin:US.prod")).isEqualTo(4);
        assertThat(seen.value("sluice_dynamic_concurrency_threshold")).isEqualTo(3);
      });

      open.forEach(lease -> end(lease, random));
      eventually(() -> assertEqual(watch, GAUGES + "|" + COUNTERS));
      Exposition seen = scrape(watch);
      assertThat(seen.sum("sluice_jobs_submitted_total")).isEqualTo(182);
      assertThat(seen.sum("sluice_jobs_dropped_total", "reason=queue_timeout")).isEqualTo(1);
      assertThat(seen.sum("sluice_jobs_finished_total", "outcome=failed")).isPositive();
      assertThat(seen.sum("sluice_watch_errors_total")).isZero();
    }
  }

  @Test
  void aFullQueueReachesAlertmanagerThroughTheChartsWatchAlone() throws IOException {
    String values =
        "{mode: watch, auth: {enabled: false}, watch: {projects: [full], interval: 500ms, endpoint: '%s', tokenFile: '%s'}}";
    Manifests release = new Helm(home).render(values.formatted(serve.url(), token));
    try (Alertmanager alertmanager = Alertmanager.start(home);
        SluiceJar watch = SluiceJar.start(new Pod(release, home).command());
        Prometheus prometheus = Prometheus.scraping(watch, home, alertmanager.address())) {
      for (int batch = 0; batch < 77; batch++) {
        Stream.generate(() -> serve.api().send("POST", leases("full"), "{'ttlMs': 600000}"))
            .limit(13)
            .toList()
            .forEach(answer -> answer.join().ok());
      }
      assertThat(serve.api().post(leases("full"), "{}").status()).isEqualTo(403);

      eventually(() ->
          assertThat(alertmanager.pages())
              .extracting(page -> page.at("/labels/alertname").asString())
              .contains("SluiceQueueSaturated"));
      assertThat(alertmanager.pages())
          .allMatch(page -> page.at("/labels/project").asString().equals("full"));
      assertThat(prometheus.ruleHealth()).containsOnly("ok");
      assertThat(panelsOfTheWatch())
          .hasSize(3)
          .allSatisfy(query -> eventually(() -> assertThat(prometheus.hasValue(query)).isTrue()));
    }
  }

  @Test
  void withAuthItsMetricsTakeTheToken() throws Exception {
    String secret = "the-token-of-the-scraper";
    String auth =
        """
        auth:
          tokens: [{principal: prometheus, token: "${SCRAPE_TOKEN}"}]
          bindings: [{principal: prometheus, role: roles/monitoring.viewer, resource: organizations/1}]
        """;
    ProcessBuilder command =
        SluiceJar.command(
            "watch",
            "--config=" + Files.writeString(home.resolve("watch.yaml"), auth),
            "--project=solo",
            "--endpoint=" + serve.url(),
            "--token-file=" + token,
            "--listen=127.0.0.1:0");
    command.environment().put("SCRAPE_TOKEN", secret);
    try (SluiceJar watch = SluiceJar.start(command)) {
      assertThat(watch.api().get("/metrics").status()).isEqualTo(401);
      assertThat(scrapeWith(watch, "not-" + secret).statusCode()).isEqualTo(401);
      HttpResponse<String> answer = scrapeWith(watch, secret);
      assertThat(answer.statusCode()).isEqualTo(200);
      assertThat(answer.body()).contains("sluice_watch_last_success_timestamp_seconds");
    }
  }

  private static HttpResponse<String> scrapeWith(SluiceJar watch, String bearer)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(watch.url().resolve("/metrics"))
            .timeout(Child.PATIENCE)
            .header("Authorization", "Bearer " + bearer)
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }

  /** Ages grow, so the watch's must lie between two of the service's. */
  private void assertTheOldestWaitsAgree(SluiceJar watch) {
    String ages = "sluice_(project_)?oldest_pending_age_seconds";
    Map<Exposition.Series, Double> before = aboveZero(serve, ages);
    Map<Exposition.Series, Double> seen = aboveZero(watch, ages);
    Map<Exposition.Series, Double> after = aboveZero(serve, ages);
    assertThat(seen.keySet()).isNotEmpty().isEqualTo(after.keySet());
    seen.forEach((series, age) ->
        assertThat(age)
            .as("%s", series)
            .isBetween(before.getOrDefault(series, 0.0) - 0.01, after.get(series) + 0.01));
  }

  private void assertEqual(SluiceJar watch, String names) {
    assertThat(aboveZero(watch, names)).containsExactlyInAnyOrderEntriesOf(aboveZero(serve, names));
  }

  private String submit(String project, String priority) {
    JsonNode lease =
        serve.api().post(leases(project), "{'ttlMs': 600000, 'priority': '" + priority + "'}").ok();
    return leases(project) + "/" + lease.get("jobId").asString();
  }

  private void end(String lease, Random random) {
    String outcome = random.nextInt(3) == 0 ? "{'error': {'message': 'It broke.'}}" : "";
    serve.api().post(lease + "/finish", outcome).ok();
  }

  private static String leases(String project) {
    return "/api/v1/projects/" + project + "/leases";
  }

  private static List<String> panelsOfTheWatch() throws IOException {
    return new ObjectMapper()
            .readTree(Path.of("dashboards/sluice-overview.json").toFile())
            .findValuesAsString("expr")
            .stream()
            .filter(query -> query.contains("sluice_watch_"))
            .map(query -> query.replace("$__rate_interval", "10s").replaceAll("\\$\\w+", ".*"))
            .toList();
  }

  private static Map<Exposition.Series, Double> aboveZero(SluiceJar sluice, String names) {
    Map<Exposition.Series, Double> values = new HashMap<>(scrape(sluice).values());
    values.entrySet().removeIf(one -> one.getValue() == 0 || !one.getKey().name().matches(names));
    return values;
  }

  private static Exposition scrape(SluiceJar sluice) {
    return Exposition.parse(sluice.api().get("/metrics").body());
  }

  private static void eventually(Runnable assertion) {
    await()
        .atMost(Child.PATIENCE)
        .pollInterval(Duration.ofMillis(300))
        .pollInSameThread()
        .untilAsserted(assertion::run);
  }
}
