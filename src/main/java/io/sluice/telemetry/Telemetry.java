package io.sluice.telemetry;

import io.sluice.model.Event;
import io.sluice.model.Refusal;
import io.sluice.stats.Snapshot;
import io.sluice.threads.Daemons;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Everything that the service tells about itself. Safe to call from any thread. */
public final class Telemetry implements AutoCloseable {
  /** Each scrape in progress holds a snapshot. */
  static final int MOST_SCRAPES = 32;

  private final Supplier<CompletableFuture<Snapshot>> source;
  private final ProcessMeters meters = new ProcessMeters();
  private final Scraper scraper;
  private final @Nullable OtlpExport otlp;
  private final Semaphore scrapes = new Semaphore(MOST_SCRAPES);
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Daemons.named("sluice-telemetry"));

  private Telemetry(
      Supplier<CompletableFuture<Snapshot>> source,
      List<Table<?>> tables,
      @Nullable OtlpExport otlp) {
    this.source = source;
    this.otlp = otlp;
    this.scraper = new Scraper(tables, meters);
    thread.execute(meters::bindJvm);
  }

  /**
   * Starts exporting.
   *
   * @param source takes a fresh snapshot, without blocking
   * @param environment holds the {@code OTEL_*} variables
   * @throws Refusal if one of those has a bad value
   */
  public static Telemetry start(
      Supplier<CompletableFuture<Snapshot>> source,
      String version,
      Map<String, String> environment) {
    List<Table<?>> tables = MetricCatalogue.tables(version);
    OtlpSettings otlp = OtlpSettings.from(environment).orElse(null);
    return new Telemetry(
        source, tables, otlp == null ? null : new OtlpExport(otlp, source, tables, version));
  }

  /** Answers a scrape with those request headers. Fails as the source does, or with a refusal. */
  public CompletableFuture<Scrape> scrape(
      @Nullable String accept, @Nullable String acceptEncoding) {
    if (!scrapes.tryAcquire()) {
      return CompletableFuture.failedFuture(
          new Refusal(
              Refusal.Kind.UNAVAILABLE,
              "Too many scrapes: the limit is %s at once.".formatted(MOST_SCRAPES)));
    }
    // The copy lets a caller cancel without skipping the release.
    return CompletableFuture.completedFuture(source)
        .thenCompose(Supplier::get)
        .thenApplyAsync(snapshot -> scraper.render(snapshot, accept, acceptEncoding), thread)
        .whenComplete((scrape, failure) -> scrapes.release())
        .copy();
  }

  /** Counts an HTTP request. The route is a template, never the path that the client sent. */
  public void requestServed(String method, String route, int status, long nanos) {
    meters.requestServed(method, route, status, nanos);
  }

  /** Takes the events of each commit, and never blocks. */
  public void committed(List<Event> events) {
    if (otlp != null) {
      otlp.committed(events);
    }
  }

  /** Sends the last spans, and the last metrics if the source still answers, within 3 seconds. */
  @Override
  public void close() {
    if (otlp != null) {
      otlp.close();
    }
    thread.shutdownNow();
    meters.close();
  }
}
