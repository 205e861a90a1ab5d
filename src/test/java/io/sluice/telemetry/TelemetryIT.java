package io.sluice.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.opentelemetry.proto.trace.v1.Span;
import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar, with one job finished, one running, two waiting and one refused. */
class TelemetryIT {
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
  private static final String LEASES = "/api/v1/projects/alpha/leases";
  private static final String CONFIGURATION =
      """
      queue_limits: {interactive: 2}
      reservations:
        - {id: "admin:US.prod", slot_capacity: 100, target_job_concurrency: 1, assignees: [projects/alpha]}
      """;

  /** These move with the clock or with each commit, so no two readings need agree. */
  private static final Pattern MOVING =
      Pattern.compile(".*(_seconds_total|_age_seconds|_used_ratio|_peak|_tick_.*|_commit_.*)");

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path home;
  private static Collector collector;
  private static SluiceJar sluice;

  @BeforeAll
  static void serve() throws Exception {
    collector = new Collector();
    ProcessBuilder command = SluiceJar.serveCommand(home, CONFIGURATION, 0);
    command.environment().put("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url());
    command.environment().put("OTEL_METRIC_EXPORT_INTERVAL", "200");
    command.environment().put("OTEL_BSP_SCHEDULE_DELAY", "50");
    sluice = SluiceJar.start(command);

    HTTP.send(
        request(LEASES)
            .header("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01")
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString("{\"jobId\": \"traced\"}"))
            .build(),
        HttpResponse.BodyHandlers.discarding());
    sluice.api().post(LEASES + "/traced/finish", "").ok();
    for (int i = 0; i < 4; i++) {
      sluice.api().post(LEASES, "{'ttlMs': 3600000}");
    }
  }

  @AfterAll
  static void stop() {
    sluice.close();
    collector.close();
  }

  @Test
  void promtoolFindsNoFaultInOurFamilies() throws IOException {
    String promtool = Programs.require("promtool").toString();
    List<String> ours =
        sluice
            .api()
            .get("/metrics")
            .body()
            .lines()
            .filter(line -> line.matches("(# \\w+ )?(sluice|http)_.*"))
            .toList();
    assertThat(ours).hasSizeGreaterThan(200);
    Path scrape = Files.write(home.resolve("scrape.txt"), ours);

    try (Child check =
        Child.start(
            new ProcessBuilder(promtool, "check", "metrics").redirectInput(scrape.toFile()))) {
      assertThat(check.awaitExit()).as(check::output).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "text/plain, identity",
    "text/plain, gzip",
    "application/openmetrics-text, identity",
    "application/openmetrics-text, gzip"
  })
  void eachFormatAndEncodingShowsWhatWasAcknowledged(String type, String encoding)
      throws Exception {
    HttpResponse<byte[]> response =
        HTTP.send(
            request("/metrics").header("Accept", type).header("Accept-Encoding", encoding).build(),
            HttpResponse.BodyHandlers.ofByteArray());

    assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith(type);
    assertThat(response.headers().firstValue("Content-Encoding").orElse("identity"))
        .isEqualTo(encoding);
    Exposition scrape =
        Exposition.parse(
            ScrapeTest.text(new Scrape(type, encoding.equals("gzip"), response.body())));
    assertThat(scrape.sum("sluice_running_jobs", "pool=admin:US.prod")).isEqualTo(1);
    assertThat(scrape.sum("sluice_pending_jobs")).isEqualTo(2);
    assertThat(scrape.sum("sluice_jobs_finished_total", "outcome=succeeded")).isEqualTo(1);
    assertThat(scrape.sum("sluice_project_jobs_rejected_total", "project=alpha")).isEqualTo(1);
    assertThat(scrape.sum("sluice_store_commit_seconds_count")).isPositive();
    assertThat(scrape.sum("jvm_memory_used_bytes")).isPositive();
    assertThat(scrape.labelValues("http_server_requests_seconds_count", "route"))
        .anyMatch(route -> route.endsWith("/leases"))
        .noneMatch(route -> route.contains("alpha"));
  }

  @Test
  void theExportHoldsTheValuesThatTheScrapeShows() {
    Map<Exposition.Series, Double> scraped =
        new HashMap<>(Exposition.parse(sluice.api().get("/metrics").body()).values());
    scraped.keySet().removeIf(series -> !series.name().startsWith("sluice_"));
    int before = collector.exports.size();
    await().atMost(Child.PATIENCE).until(() -> collector.exports.size() > before + 1);

    Map<Exposition.Series, Double> exported = collector.latestSeries();
    assertThat(exported.keySet()).isEqualTo(scraped.keySet());
    scraped.keySet().removeIf(series -> MOVING.matcher(series.name()).matches());
    assertThat(scraped).hasSizeGreaterThan(100);
    assertThat(exported).containsAllEntriesOf(scraped);
  }

  @Test
  void aJobsSpansJoinTheTraceOfItsRequest() {
    await().atMost(Child.PATIENCE).until(() -> collector.spans.size() >= 2);

    assertThat(collector.spans)
        .filteredOn(span -> Collector.hex(span.getTraceId()).equals(TRACE))
        .extracting(Span::getName)
        .containsExactly("sluice.wait", "sluice.run");
  }

  @Test
  void withoutAnEndpointTheSdkIsNeverLoaded(@TempDir Path otherHome) throws IOException {
    Path classes = otherHome.resolve("classes.log");
    ProcessBuilder command = SluiceJar.serveCommand(otherHome, CONFIGURATION, 0);
    command.environment().keySet().removeIf(variable -> variable.startsWith("OTEL_"));
    command.command().add(1, "-Xlog:class+load:file=" + classes);

    try (SluiceJar plain = SluiceJar.start(command)) {
      plain.api().post(LEASES, "{}").ok();
      assertThat(plain.api().get("/metrics").status()).isEqualTo(200);
      plain.child().terminate();
    }

    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("io.sluice.telemetry.TextWriter"))
        .noneMatch(line -> line.contains("io.opentelemetry"));
  }

  @Test
  void aBadVariableStopsTheStartWithOneLine(@TempDir Path otherHome) {
    ProcessBuilder command = SluiceJar.serveCommand(otherHome, CONFIGURATION, 0);
    command.environment().put("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url());
    command.environment().put("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");

    try (Child child = Child.start(command)) {
      assertThat(child.awaitExit()).isNotZero();
      assertThat(child.output())
          .contains("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
          .doesNotContain("\tat ");
    }
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(sluice.url() + path)).timeout(Child.PATIENCE);
  }
}
