package io.sluice.telemetry;

import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.ClassLoaderMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sluice.stats.Snapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The meters that any Java service has: its JVM and its HTTP requests. */
final class ProcessMeters implements AutoCloseable {
  private static final Set<String> METHODS =
      Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
  private static final long[] BUCKETS_MS = {5, 25, 100, 1_000, 10_000};

  private record Request(String method, String route, int status) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Request, Timer> timers = new ConcurrentHashMap<>();
  private @Nullable JvmGcMetrics collections;

  /** Slow, since it loads the management beans: start-up should not wait for it. */
  synchronized void bindJvm() {
    collections = new JvmGcMetrics();
    Stream.of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ClassLoaderMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
  }

  void requestServed(String method, String route, int status, long nanos) {
    Request request =
        new Request(METHODS.contains(method) ? method : Snapshot.OTHER, route, status);
    Timer timer = timers.get(request);
    if (timer == null) {
      timer = timers.computeIfAbsent(request, this::newTimer);
    }
    timer.record(nanos, TimeUnit.NANOSECONDS);
  }

  void write(OutputStream out, TextFormat format) throws IOException {
    registry.scrape(out, format.contentType);
  }

  @Override
  public synchronized void close() {
    if (collections != null) {
      collections.close();
    }
    registry.close();
  }

  private Timer newTimer(Request request) {
    return Timer.builder("http.server.requests")
        .description("Time to answer an HTTP request, a long poll's wait included.")
        .tags("method", request.method, "route", request.route)
        .tag("status", Integer.toString(request.status))
        .serviceLevelObjectives(
            Arrays.stream(BUCKETS_MS).mapToObj(Duration::ofMillis).toArray(Duration[]::new))
        .register(registry);
  }
}
