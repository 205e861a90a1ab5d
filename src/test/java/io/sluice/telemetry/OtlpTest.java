package io.sluice.telemetry;

import static io.opentelemetry.proto.metrics.v1.AggregationTemporality.AGGREGATION_TEMPORALITY_CUMULATIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status.StatusCode;
import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobRequest;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.Refusal;
import io.sluice.model.TraceContext;
import io.sluice.stats.ObservedEngine;
import io.sluice.stats.Snapshot;
import io.sluice.stats.StatsSettings;
import io.sluice.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtlpTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String CALLER = "00f067aa0ba902b7";

  private final Collector collector = new Collector();
  private final ObservedEngine queues =
      new ObservedEngine(ObservedEngine.settings(1, 20), new StatsSettings(2, 1));
  private final Map<String, String> environment =
      new HashMap<>(Map.of("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url()));

  @AfterEach
  void stop() {
    collector.close();
  }

  @Test
  void anExportHoldsEverySeriesOfTheScrapeWithItsValue() {
    queues.reserve("prod", 10, 0, "a");
    for (String project : List.of("a", "b", "c", "d")) {
      List<JobKey> jobs = queues.submit(project, project.equals("a") ? 23 : 3);
      queues.pass(Duration.ofMillis(1_234));
      queues.finish(jobs.get(0));
      queues.handle(new Command.Cancel(jobs.get(2)));
    }

    exportUntil(() -> !collector.exports.isEmpty());

    assertThat(collector.latestSeries()).isEqualTo(queues.scrape().values());
  }

  @Test
  void metricsAreCumulativeFromTheBirthOfTheirPoolAndHaveUnitsThatKeepTheirNames() {
    environment.put("OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE", "delta");
    queues.pass(Duration.ofSeconds(5));
    queues.submit("a");
    queues.pass(Duration.ofSeconds(2));

    exportUntil(() -> !collector.exports.isEmpty());

    for (Metric metric : collector.latestMetrics()) {
      String name = metric.getName();
      String unit =
          name.matches(".*_seconds(_total)?")
              ? "s"
              : name.endsWith("_ratio") ? "1" : "(\\{job}|\\{slot})?";
      assertThat(metric.getUnit()).as(name).matches(unit);
      assertThat(metric.getSum().getIsMonotonic()).as(name).isEqualTo(name.endsWith("_total"));
      if (!metric.hasGauge()) {
        assertThat(
                metric.hasSum()
                    ? metric.getSum().getAggregationTemporality()
                    : metric.getHistogram().getAggregationTemporality())
            .isEqualTo(AGGREGATION_TEMPORALITY_CUMULATIVE);
      }
    }
    assertThat(collector.latestMetrics())
        .filteredOn(metric -> metric.getName().equals("sluice_jobs_started_total"))
        .extracting(metric -> metric.getSum().getDataPoints(0))
        .extracting(
            point -> millis(point.getStartTimeUnixNano()), point -> millis(point.getTimeUnixNano()))
        .containsExactly(tuple(5_000L, 7_000L));
  }

  @ParameterizedTest
  @CsvSource({
    "OTEL_SERVICE_NAME, '', sluice",
    "OTEL_SERVICE_NAME, gate, gate",
    "OTEL_RESOURCE_ATTRIBUTES, 'team=data,service.name=the%20gate', the gate"
  })
  void theStandardVariablesNameTheServiceAndAddHeaders(String variable, String value, String name) {
    environment.put(variable, value);
    environment.put("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20YTpi==");

    exportUntil(() -> !collector.exports.isEmpty());

    assertThat(Collector.map(collector.exports.get(0).getResource().getAttributesList()))
        .containsEntry("service.name", name)
        .containsEntry("service.version", "test")
        .containsKey("service.instance.id");
    assertThat(collector.authorization).isEqualTo("Basic YTpi==");
  }

  @Test
  void theWaitAndTheRunJoinTheCallersTrace() {
    JobKey first = queues.submit(traced("00"));
    JobKey job = queues.submit(traced("01"));
    queues.pass(Duration.ofSeconds(3));
    queues.finish(first);
    queues.pass(Duration.ofSeconds(4));
    queues.handle(new Command.Finish(job, JobError.reported("the password is wrong")));

    exportUntil(() -> collector.spans.size() >= 2);

    assertThat(collector.spans)
        .as("those of the job whose caller samples")
        .extracting(
            Span::getName,
            span -> millis(span.getStartTimeUnixNano()),
            span -> millis(span.getEndTimeUnixNano()),
            span -> span.getStatus().getCode())
        .containsExactly(
            tuple("sluice.wait", 0L, 3_000L, StatusCode.STATUS_CODE_UNSET),
            tuple("sluice.run", 3_000L, 7_000L, StatusCode.STATUS_CODE_ERROR));
    for (Span span : collector.spans) {
      assertThat(Collector.hex(span.getTraceId())).isEqualTo(TRACE);
      assertThat(Collector.hex(span.getParentSpanId())).isEqualTo(CALLER);
      assertThat(Collector.map(span.getAttributesList()))
          .containsEntry("sluice.job_id", job.id())
          .containsEntry("sluice.pool", "a");
      assertThat(span.toString()).doesNotContain("password");
    }
  }

  @Test
  void aJobWithNoCallerIsATraceOfItsOwnAndADroppedOneHasOnlyAWait() {
    queues.setTimeout("a", 1_000);
    List<JobKey> jobs = queues.submit("a", 2);
    queues.pass(Duration.ofSeconds(2));
    queues.finish(jobs.get(0));

    exportUntil(() -> collector.spans.size() >= 3);

    assertThat(collector.spans)
        .extracting(
            Span::getName, span -> Collector.map(span.getAttributesList()).get("sluice.end_reason"))
        .containsExactly(
            tuple("sluice.wait", "queue_timeout"),
            tuple("sluice.wait", null),
            tuple("sluice.run", "succeeded"));
    Span wait = collector.spans.get(1);
    assertThat(collector.spans.get(0).getTraceId()).isNotEqualTo(wait.getTraceId());
    assertThat(collector.spans.get(2).getTraceId()).isEqualTo(wait.getTraceId());
    assertThat(collector.spans.get(2).getParentSpanId()).isEqualTo(wait.getSpanId());
  }

  @Test
  void closingSendsWhatIsLeft() {
    environment.put("OTEL_BSP_SCHEDULE_DELAY", "3600000");
    queues.finish(queues.submit("a"));

    try (Telemetry telemetry = start()) {
      telemetry.committed(queues.events);
    }

    await()
        .atMost(Child.PATIENCE)
        .until(() -> collector.spans.size() == 2 && collector.exports.size() == 1);
  }

  @Test
  void aCollectorThatNeverAnswersHoldsUpNothingAndOnlyABoundedQueueWaitsForIt() {
    collector.status = new CompletableFuture<>();
    environment.put("OTEL_METRICS_EXPORTER", "none");
    environment.put("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000");
    environment.put("OTEL_BSP_EXPORT_TIMEOUT", "3600000");
    environment.put("OTEL_BSP_MAX_QUEUE_SIZE", "1024");
    queues.finish(queues.submit("a"));

    // It stays silent until after the close, so anything that waited for it would wait for ever.
    assertTimeoutPreemptively(
        Child.PATIENCE,
        () -> {
          try (Telemetry telemetry = start()) {
            for (int i = 0; i < 20_000; i++) {
              telemetry.committed(queues.events);
            }
            await().atMost(Child.PATIENCE).until(() -> collector.requests.get() > 0);
            assertThat(telemetry.scrape(null, null).join().body()).isNotEmpty();
          }
        });
    assertThat(collector.requests).hasValue(1);

    collector.status.complete(200);
    await().atMost(Child.PATIENCE).until(() -> collector.spans.size() >= 1_024);
    assertThat(collector.spans).hasSizeLessThanOrEqualTo(1_024 + 512);
  }

  @Test
  void aFailingCollectorIsLoggedOnceAndGetsTheTotalsWhenItIsBack() {
    List<LogRecord> logged = new CopyOnWriteArrayList<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            if (entry.getLoggerName().matches("io\\.(opentelemetry|sluice\\.telemetry).*")) {
              logged.add(entry);
            }
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    collector.status = CompletableFuture.completedFuture(401);
    queues.submit("a", 3);

    Logger.getLogger("").addHandler(handler);
    try {
      exportUntil(() -> {
        if (collector.requests.get() > 10) {
          collector.status = CompletableFuture.completedFuture(200);
        }
        return !collector.exports.isEmpty();
      });
    } finally {
      Logger.getLogger("").removeHandler(handler);
    }

    assertThat(logged)
        .extracting(LogRecord::getMessage)
        .hasSizeLessThanOrEqualTo(4)
        .allMatch(line -> line.lines().count() == 1)
        .filteredOn(line -> line.contains("401"))
        .hasSize(1);
    assertThat(collector.latestSeries()).isEqualTo(queues.scrape().values());
  }

  @Test
  void exportsGoOnAfterTheServiceWasUnavailable() {
    AtomicInteger asked = new AtomicInteger();
    Snapshot snapshot = queues.snapshot();
    environment.put("OTEL_METRIC_EXPORT_INTERVAL", "20");
    Supplier<CompletableFuture<Snapshot>> source =
        () ->
            asked.incrementAndGet() < 3
                ? CompletableFuture.failedFuture(new Refusal(Refusal.Kind.UNAVAILABLE, "Starting."))
                : CompletableFuture.completedFuture(snapshot);

    try (Telemetry telemetry = Telemetry.start(source, "test", environment)) {
      telemetry.committed(queues.events);
      await()
          .atMost(Child.PATIENCE)
          .until(() -> !collector.exports.isEmpty() && !collector.latestMetrics().isEmpty());
    }

    assertThat(collector.latestSeries()).isEqualTo(queues.scrape().values());
  }

  @Test
  void aFileThatIsNoCertificateIsRefusedByName(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("ca.pem"), "not a certificate");
    environment.put("OTEL_EXPORTER_OTLP_CERTIFICATE", file.toString());

    assertThatThrownBy(this::start)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("OTEL_EXPORTER_OTLP_CERTIFICATE");
  }

  @Test
  void whatOnlyTheSdkCanJudgeIsRefusedToo() {
    environment.put("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", "many");

    assertThatThrownBy(this::start)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT");
  }

  private JobRequest traced(String flags) {
    TraceContext caller = TraceContext.parse("00-%s-%s-%s".formatted(TRACE, CALLER, flags));
    return queues.request("a", Location.US, Priority.INTERACTIVE, caller);
  }

  private Telemetry start() {
    Snapshot snapshot = queues.snapshot();
    return Telemetry.start(() -> CompletableFuture.completedFuture(snapshot), "test", environment);
  }

  private void exportUntil(Callable<Boolean> condition) {
    environment.put("OTEL_METRIC_EXPORT_INTERVAL", "20");
    environment.put("OTEL_BSP_SCHEDULE_DELAY", "20");
    try (Telemetry telemetry = start()) {
      telemetry.committed(queues.events);
      await().atMost(Child.PATIENCE).until(condition);
    }
  }

  /** Since the start of the test. */
  private static long millis(long epochNanos) {
    return epochNanos / 1_000_000 - ObservedEngine.START;
  }
}
