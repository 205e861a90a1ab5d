package io.sluice.telemetry;

import io.sluice.stats.Distribution;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A metric, and how to read its series from each row of a {@link Table}. */
sealed interface Family<T> {
  Header header();

  List<? extends Column<?>> columns();

  enum Type {
    GAUGE,
    COUNTER,
    HISTOGRAM
  }

  /** Chosen so that Prometheus adds no suffix to a name that reaches it through OTLP. */
  enum Unit {
    SECONDS("s"),
    RATIO("1"),
    JOBS("{job}"),
    SLOTS("{slot}"),
    NONE("");

    final String ucum;

    Unit(String ucum) {
      this.ucum = ucum;
    }
  }

  /**
   * What is said once about the family.
   *
   * @param name as it is scraped, so a counter's ends in {@code _total}
   * @param label the family's own label, which tells the series of one row apart; null if a row has
   *     only one series
   */
  record Header(String name, Type type, Unit unit, String help, @Nullable String label) {}

  /** One series of each row, with its value of the family's own label, if there is one. */
  record Column<R>(String labelValue, R reader) {}

  /** A series whose number is not {@link io.sluice.model.PoolStatus#isKnown known} is left out. */
  record Numbers<T>(Header header, List<Column<ToDoubleFunction<T>>> columns)
      implements Family<T> {}

  record Histograms<T>(Header header, List<Column<Function<T, Distribution>>> columns)
      implements Family<T> {}
}
