package io.sluice.telemetry;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.sluice.stats.Distribution;
import io.sluice.stats.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A snapshot in the Prometheus client's own model. */
record QueueCollector(List<Table<?>> tables, Snapshot snapshot) implements MultiCollector {
  private record Labelled<T>(Labels labels, T subject) {}

  private interface PointMaker<T, R, P> {
    P make(Labels labels, R reader, T subject);
  }

  @Override
  public MetricSnapshots collect() {
    List<MetricSnapshot> families = new ArrayList<>();
    tables.forEach(table -> collect(table, families));
    return new MetricSnapshots(families);
  }

  private <T> void collect(Table<T> table, List<MetricSnapshot> families) {
    List<Labelled<T>> rows =
        table.scope().rows().apply(snapshot).stream()
            .map(
                row ->
                    new Labelled<>(
                        Labels.of(table.scope().labels(), row.labelValues()), row.subject()))
            .toList();
    table.families().forEach(family -> families.add(collect(family, rows)));
  }

  private static <T> MetricSnapshot collect(Family<T> family, List<Labelled<T>> rows) {
    Family.Header header = family.header();
    MetricMetadata metadata =
        new MetricMetadata(header.name().replaceFirst("_total$", ""), header.help());
    if (family instanceof Family.Histograms<T> histograms) {
      return new HistogramSnapshot(
          metadata,
          points(
              header,
              histograms.columns(),
              rows,
              (labels, reader, subject) -> histogram(labels, reader.apply(subject))));
    }
    Family.Numbers<T> numbers = (Family.Numbers<T>) family;
    if (header.type() == Family.Type.COUNTER) {
      return new CounterSnapshot(
          metadata,
          points(
              header,
              numbers.columns(),
              rows,
              (labels, reader, subject) ->
                  new CounterDataPointSnapshot(reader.applyAsDouble(subject), labels, null, 0)));
    }
    return new GaugeSnapshot(
        metadata,
        points(
            header,
            numbers.columns(),
            rows,
            (labels, reader, subject) ->
                new GaugeDataPointSnapshot(reader.applyAsDouble(subject), labels, null)));
  }

  private static <T, R, P> List<P> points(
      Family.Header header,
      List<Family.Column<R>> columns,
      List<Labelled<T>> rows,
      PointMaker<T, R, P> maker) {
    List<P> points = new ArrayList<>();
    for (Family.Column<R> column : columns) {
      Labels own =
          header.label() == null ? Labels.EMPTY : Labels.of(header.label(), column.labelValue());
      rows.forEach(
          row -> points.add(maker.make(row.labels.merge(own), column.reader(), row.subject)));
    }
    return points;
  }

  private static HistogramDataPointSnapshot histogram(Labels labels, Distribution distribution) {
    int bounded = distribution.bounds().size();
    double[] bounds = new double[bounded + 1];
    long[] counts = new long[bounded + 1];
    Arrays.setAll(
        bounds, i -> i < bounded ? distribution.bounds().get(i) : Double.POSITIVE_INFINITY);
    Arrays.setAll(counts, distribution::countIn);
    return new HistogramDataPointSnapshot(
        ClassicHistogramBuckets.of(bounds, counts),
        distribution.sumSeconds(),
        labels,
        Exemplars.EMPTY,
        0);
  }
}
