package io.sluice.telemetry;

import static io.opentelemetry.sdk.metrics.data.AggregationTemporality.CUMULATIVE;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.Data;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.GaugeData;
import io.opentelemetry.sdk.metrics.data.HistogramData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.MetricDataType;
import io.opentelemetry.sdk.metrics.data.SumData;
import io.opentelemetry.sdk.metrics.export.MetricProducer;
import io.opentelemetry.sdk.resources.Resource;
import io.sluice.model.PoolStatus;
import io.sluice.stats.Distribution;
import io.sluice.stats.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives the SDK a fresh snapshot for each export, under the names that the scrape has. */
record OtlpMetrics(
    Supplier<CompletableFuture<Snapshot>> source,
    List<Table<?>> tables,
    InstrumentationScopeInfo scope)
    implements MetricProducer {

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private record Metric(
      Resource getResource,
      InstrumentationScopeInfo getInstrumentationScopeInfo,
      String getName,
      String getDescription,
      String getUnit,
      MetricDataType getType,
      Data<?> getData)
      implements MetricData {}

  /** What every point has, whatever its value. */
  private record Stamp(long sinceNanos, long atNanos, Attributes attributes) {}

  private record Stamped<T>(Stamp stamp, T subject) {}

  private interface PointMaker<T, R, P> {
    P make(Stamp stamp, R reader, T subject);
  }

  /**
   * Yields nothing while the service is starting, stopping or stuck: a gap, never a stale value.
   */
  @Override
  public List<MetricData> produce(Resource resource) {
    Snapshot snapshot =
        source
            .get()
            .copy()
            .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(unavailable -> null)
            .join();
    if (snapshot == null) {
      return List.of();
    }
    return tables.stream()
        .flatMap(table -> metrics(table, snapshot, resource))
        .filter(metric -> !metric.isEmpty())
        .toList();
  }

  private <T> Stream<MetricData> metrics(Table<T> table, Snapshot snapshot, Resource resource) {
    List<String> labels = table.scope().labels();
    List<Stamped<T>> rows = new ArrayList<>();
    for (Scope.Row<T> row : table.scope().rows().apply(snapshot)) {
      AttributesBuilder attributes = Attributes.builder();
      for (int i = 0; i < labels.size(); i++) {
        attributes.put(labels.get(i), row.labelValues().get(i));
      }
      Stamp stamp = new Stamp(nanos(row.since()), nanos(snapshot.at()), attributes.build());
      rows.add(new Stamped<>(stamp, row.subject()));
    }
    return table.families().stream().map(family -> metric(family, rows, resource));
  }

  private <T> MetricData metric(Family<T> family, List<Stamped<T>> rows, Resource resource) {
    Family.Header header = family.header();
    BiFunction<MetricDataType, Data<?>, MetricData> metric =
        (type, data) ->
            new Metric(
                resource, scope, header.name(), header.help(), header.unit().ucum, type, data);
    if (family instanceof Family.Histograms<T> histograms) {
      List<HistogramPointData> points =
          points(
              header,
              histograms.columns(),
              rows,
              (stamp, read, row) -> histogram(stamp, read.apply(row)));
      return metric.apply(MetricDataType.HISTOGRAM, HistogramData.create(CUMULATIVE, points));
    }
    List<DoublePointData> points =
        points(
            header,
            ((Family.Numbers<T>) family).columns(),
            rows,
            (stamp, read, row) -> number(stamp, read.applyAsDouble(row)));
    points.removeIf(point -> !PoolStatus.isKnown(point.getValue()));
    return header.type() == Family.Type.COUNTER
        ? metric.apply(
            MetricDataType.DOUBLE_SUM, SumData.createDoubleSumData(true, CUMULATIVE, points))
        : metric.apply(MetricDataType.DOUBLE_GAUGE, GaugeData.createDoubleGaugeData(points));
  }

  private static <T, R, P> List<P> points(
      Family.Header header,
      List<Family.Column<R>> columns,
      List<Stamped<T>> rows,
      PointMaker<T, R, P> maker) {
    List<P> points = new ArrayList<>();
    for (Stamped<T> row : rows) {
      for (Family.Column<R> column : columns) {
        Stamp stamp = row.stamp;
        if (header.label() != null) {
          Attributes all =
              stamp.attributes.toBuilder().put(header.label(), column.labelValue()).build();
          stamp = new Stamp(stamp.sinceNanos, stamp.atNanos, all);
        }
        points.add(maker.make(stamp, column.reader(), row.subject));
      }
    }
    return points;
  }

  private static DoublePointData number(Stamp stamp, double value) {
    return DoublePointData.create(
        stamp.sinceNanos, stamp.atNanos, stamp.attributes, value, List.of());
  }

  private static HistogramPointData histogram(Stamp stamp, Distribution durations) {
    List<Long> counts =
        IntStream.rangeClosed(0, durations.bounds().size()).mapToObj(durations::countIn).toList();
    return HistogramPointData.create(
        stamp.sinceNanos,
        stamp.atNanos,
        stamp.attributes,
        durations.sumSeconds(),
        /* hasMin= */ false,
        0,
        /* hasMax= */ false,
        0,
        durations.bounds(),
        counts);
  }

  private static long nanos(long millis) {
    return TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
