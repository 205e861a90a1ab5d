package io.sluice.telemetry;

import io.sluice.stats.Distribution;
import io.sluice.telemetry.Family.Column;
import io.sluice.telemetry.Family.Header;
import io.sluice.telemetry.Family.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The families that describe the same rows, so that each row's labels are prepared only once. */
record Table<T>(Scope<T> scope, List<Family<T>> families) {
  private static final String PREFIX = "sluice_";

  static <T> Table<T> of(Scope<T> scope) {
    return new Table<>(scope, List.of());
  }

  Table<T> gauge(String name, Unit unit, String help, ToDoubleFunction<T> value) {
    return number(new Header(PREFIX + name, Family.Type.GAUGE, unit, help, null), value);
  }

  Table<T> counter(String name, Unit unit, String help, ToDoubleFunction<T> value) {
    return number(new Header(PREFIX + name, Family.Type.COUNTER, unit, help, null), value);
  }

  /** A counter with a series for each constant of an enum. */
  <E extends Enum<E>> Table<T> counter(
      String name, Unit unit, String help, String label, E[] keys, ToDoubleBiFunction<T, E> value) {
    List<Column<ToDoubleFunction<T>>> columns = new ArrayList<>();
    for (E key : keys) {
      columns.add(new Column<>(Scope.labelValue(key), row -> value.applyAsDouble(row, key)));
    }
    return with(
        new Family.Numbers<>(
            new Header(PREFIX + name, Family.Type.COUNTER, unit, help, label), columns));
  }

  Table<T> histogram(String name, String help, Function<T, Distribution> value) {
    return histogram(name, help, null, List.of(new Column<>("", value)));
  }

  Table<T> histogram(
      String name,
      String help,
      @Nullable String label,
      List<Column<Function<T, Distribution>>> columns) {
    return with(
        new Family.Histograms<>(
            new Header(PREFIX + name, Family.Type.HISTOGRAM, Unit.SECONDS, help, label), columns));
  }

  private Table<T> number(Header header, ToDoubleFunction<T> value) {
    return with(new Family.Numbers<>(header, List.of(new Column<>("", value))));
  }

  private Table<T> with(Family<T> family) {
    return new Table<>(scope, Stream.concat(families.stream(), Stream.of(family)).toList());
  }
}
