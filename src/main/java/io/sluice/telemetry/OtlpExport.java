package io.sluice.telemetry;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.resources.Resource;
import io.sluice.model.Event;
import io.sluice.model.Refusal;
import io.sluice.stats.Snapshot;
import io.sluice.threads.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pushes metrics and spans to a collector, on the SDK's own threads. Exports time out and spans
 * wait in a bounded queue, so a slow collector costs only its own data.
 */
final class OtlpExport implements AutoCloseable {
  private static final Duration LONGEST_FLUSH = Duration.ofSeconds(3);
  private static final String SCOPE = "io.sluice";
  private static final AttributeKey<String> SERVICE_NAME = AttributeKey.stringKey("service.name");
  private static final Pattern PROPERTY = Pattern.compile("otel(\\.[a-z0-9]+)+");

  private final OpenTelemetrySdk sdk;
  private final SdkLog log;
  private final @Nullable JobSpans spans;

  OtlpExport(
      OtlpSettings settings,
      Supplier<CompletableFuture<Snapshot>> source,
      List<Table<?>> tables,
      String version) {
    var scope = InstrumentationScopeInfo.builder(SCOPE).setVersion(version).build();
    var metrics = new OtlpMetrics(source, tables, scope);
    try {
      sdk =
          AutoConfiguredOpenTelemetrySdk.builder()
              .disableShutdownHook()
              .addPropertiesCustomizer(read -> settings.properties())
              .addResourceCustomizer((resource, read) -> identify(resource, version))
              .addMeterProviderCustomizer((meters, read) -> meters.registerMetricProducer(metrics))
              .build()
              .getOpenTelemetrySdk();
    } catch (RuntimeException e) {
      throw Refusal.invalid(
          "Invalid OTEL_* settings: "
              + PROPERTY
                  .matcher(SdkLog.describe(e.getMessage(), e.getCause()))
                  .replaceAll(property -> OtlpSettings.variableOf(property.group())));
    }
    log = SdkLog.install();
    spans = settings.exports("traces") ? new JobSpans(sdk.getTracer(SCOPE, version)) : null;
  }

  void committed(List<Event> events) {
    if (spans != null) {
      events.forEach(spans::record);
    }
  }

  /** Sends what is left, but does not let a slow collector hold up the exit. */
  @Override
  public void close() {
    Thread flush = Daemons.start("sluice-otlp-flush", this::shutDown);
    try {
      flush.join(LONGEST_FLUSH.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void shutDown() {
    sdk.close();
    log.close();
  }

  /** Without an instance id, two processes would write into the same series. */
  private static Resource identify(Resource configured, String version) {
    Resource resource =
        Resource.builder()
            .put("service.version", version)
            .put("service.instance.id", UUID.randomUUID().toString())
            .putAll(configured)
            .build();
    boolean unnamed =
        Objects.equals(
            resource.getAttribute(SERVICE_NAME), Resource.getDefault().getAttribute(SERVICE_NAME));
    return unnamed ? resource.toBuilder().put(SERVICE_NAME, "sluice").build() : resource;
  }
}
