package io.sluice.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Refusal;
import io.sluice.stats.ObservedEngine;
import io.sluice.stats.Snapshot;
import io.sluice.stats.StatsSettings;
import io.sluice.testing.Exposition;
import io.sluice.testing.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScrapeTest {
  private final ObservedEngine queues =
      new ObservedEngine(ObservedEngine.settings(1, 3), StatsSettings.DEFAULTS);
  private Supplier<CompletableFuture<Snapshot>> source = queues.source();
  private final Telemetry telemetry = Telemetry.start(() -> source.get(), "test", Map.of());

  @AfterEach
  void stop() {
    telemetry.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        " | text/plain",
        "*/* | text/plain",
        "application/json | text/plain",
        "application/openmetrics-text;q=0, text/plain | text/plain",
        "text/plain;version=0.0.4;q=0.9,application/openmetrics-text;q=0.5 | text/plain",
        "application/openmetrics-text;version=1.0.0;q=0.5,text/plain;version=0.0.4;q=0.4 | application/openmetrics-text",
        "text/plain;q=0.5, Application/OpenMetrics-Text; version=1.0.0 | application/openmetrics-text"
      })
  void theFormatIsTheOneThatTheClientPrefers(String accept, String type) {
    queues.submit("a");

    Scrape scrape = telemetry.scrape(accept, null).join();

    String text = text(scrape);
    boolean open = type.contains("openmetrics");
    assertThat(scrape.contentType()).startsWith(type);
    assertThat(text.indexOf("# EOF\n")).isEqualTo(open ? text.length() - 6 : -1);
    Exposition parsed = Exposition.parse(text);
    assertThat(parsed.types())
        .containsEntry(open ? "sluice_jobs_started" : "sluice_jobs_started_total", "counter");
    assertThat(parsed.values()).containsAllEntriesOf(queues.scrape().values());
    assertThat(parsed.sum("jvm_memory_used_bytes")).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "gzip, true",
    "'br, GZIP;q=0.5', true",
    "gzip;q=0.0, false",
    "gzip;q=x, false",
    "identity, false",
    ", false"
  })
  void theBodyIsCompressedOnlyForAClientThatTakesIt(String acceptEncoding, boolean gzipped) {
    Scrape scrape = telemetry.scrape(null, acceptEncoding).join();

    assertThat(scrape.gzipped()).isEqualTo(gzipped);
    assertThat(Exposition.parse(text(scrape)).value("sluice_leader")).isEqualTo(1);
  }

  @Test
  void numbersAreWrittenInFull() {
    queues.submit("a", 2);
    queues.pass(Duration.ofMillis(1_005));

    assertThat(text(telemetry.scrape(null, null).join()))
        .contains("\nsluice_engine_tick_timestamp_seconds 1800000001.005\n")
        .contains(
            "\nsluice_project_queue_fill_ratio{region=\"US\",project=\"a\",priority=\"interactive\"} 0.3333333333333333\n");
  }

  @Test
  void aLabelValueStaysText() {
    assertThat(Scrapes.text(queues.snapshot(), "1\"}\n\\é"))
        .contains("{version=\"1\\\"}\\n\\\\é\"} ");
  }

  @Test
  void requestsAreCountedByRouteAndInventedMethodsShareOneLabel() {
    telemetry.requestServed("GET", "/api/v1/pools", 200, 2_000_000);
    telemetry.requestServed("GET", "/api/v1/pools", 200, 30_000_000);
    telemetry.requestServed("BREW", "/api/v1/pools", 405, 1);
    telemetry.requestServed("POUR", "/api/v1/pools", 405, 1);

    Exposition scrape = Exposition.parse(text(telemetry.scrape(null, null).join()));
    String name = "http_server_requests_seconds";
    assertThat(scrape.value(name + "_sum", "method=GET", "route=/api/v1/pools", "status=200"))
        .isEqualTo(0.032);
    assertThat(scrape.value(name + "_bucket", "method=GET", "le=0.005")).isEqualTo(1);
    assertThat(scrape.value(name + "_count", "method=_other")).isEqualTo(2);
  }

  @Test
  void scrapesCannotPileUpAndThoseThatFailOrAreAbandonedFreeTheirPlace() {
    CompletableFuture<Snapshot> stuck = new CompletableFuture<>();
    source = () -> stuck;
    List<CompletableFuture<Scrape>> waiting =
        Stream.generate(() -> telemetry.scrape(null, null)).limit(Telemetry.MOST_SCRAPES).toList();
    assertThat(Fixtures.refusalOf(telemetry.scrape(null, null))).hasMessageContaining("32");

    waiting.subList(1, waiting.size()).forEach(scrape -> scrape.cancel(false));
    Refusal stopping = new Refusal(Refusal.Kind.UNAVAILABLE, "Stopping.");
    stuck.completeExceptionally(stopping);
    assertThat(Fixtures.refusalOf(waiting.get(0))).isSameAs(stopping);

    source = CompletableFuture::new;
    assertThat(Stream.generate(() -> telemetry.scrape(null, null)).limit(Telemetry.MOST_SCRAPES))
        .noneMatch(CompletableFuture::isDone);
  }

  static String text(Scrape scrape) {
    InputStream body = new ByteArrayInputStream(scrape.body());
    try (InputStream in = scrape.gzipped() ? new GZIPInputStream(body) : body) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
