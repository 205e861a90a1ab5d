package io.sluice.telemetry;

import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.stats.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The things in a snapshot that metrics are about, such as its pools, each with its labels. */
record Scope<T>(List<String> labels, Function<Snapshot, List<Row<T>>> rows) {
  /**
   * One such thing.
   *
   * @param since when its counters began
   */
  record Row<T>(List<String> labelValues, long since, T subject) {}

  private static final PerPriority<String> PRIORITIES = PerPriority.of(Scope::labelValue);

  static String labelValue(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static <T> Scope<T> of(
      List<String> labels,
      Function<Snapshot, List<T>> subjects,
      Function<T, List<String>> labelValues,
      ToLongFunction<T> since) {
    return new Scope<>(
        labels,
        snapshot ->
            subjects.apply(snapshot).stream()
                .map(each -> new Row<>(labelValues.apply(each), since.applyAsLong(each), each))
                .toList());
  }

  /** A part of each subject. Where there is none, there is no series. */
  <P> Scope<P> part(Function<T, @Nullable P> part) {
    return derive(
        labels,
        (row, out) -> {
          P found = part.apply(row.subject);
          if (found != null) {
            out.add(new Row<>(row.labelValues, row.since, found));
          }
        });
  }

  /** Many parts of each subject, told apart by one more label. */
  <P> Scope<P> parts(String label, Function<T, List<P>> parts, Function<P, String> labelValue) {
    return derive(
        plus(labels, label),
        (row, out) -> {
          for (P part : parts.apply(row.subject)) {
            out.add(new Row<>(plus(row.labelValues, labelValue.apply(part)), row.since, part));
          }
        });
  }

  <P> Scope<P> byPriority(Function<T, PerPriority<P>> parts) {
    return derive(
        plus(labels, "priority"),
        (row, out) -> {
          PerPriority<P> both = parts.apply(row.subject);
          for (Priority priority : Priority.values()) {
            List<String> labelValues = plus(row.labelValues, PRIORITIES.get(priority));
            out.add(new Row<>(labelValues, row.since, both.get(priority)));
          }
        });
  }

  private <P> Scope<P> derive(List<String> newLabels, BiConsumer<Row<T>, List<Row<P>>> expand) {
    return new Scope<>(
        newLabels,
        snapshot -> {
          List<Row<P>> out = new ArrayList<>();
          rows.apply(snapshot).forEach(row -> expand.accept(row, out));
          return out;
        });
  }

  private static List<String> plus(List<String> list, String last) {
    String[] longer = list.toArray(new String[list.size() + 1]);
    longer[list.size()] = last;
    return Arrays.asList(longer);
  }
}
