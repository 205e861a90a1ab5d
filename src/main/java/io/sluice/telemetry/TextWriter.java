package io.sluice.telemetry;

import io.sluice.model.PoolStatus;
import io.sluice.stats.Distribution;
import io.sluice.stats.Snapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the queues' families as text.
 *
 * <p>The Prometheus client could, but it makes, checks, sorts and escapes a label set for each
 * series, which is as slow as keeping each in a meter. Here a row's labels become text once for all
 * its series.
 */
final class TextWriter {
  private static final int CHUNK = 32 * 1024;

  private final OutputStream out;
  private final TextFormat format;
  private final StringBuilder text = new StringBuilder(2 * CHUNK);

  /** A family is announced with its first series, so one without any leaves no trace. */
  private Family.@Nullable Header unannounced;

  TextWriter(OutputStream out, TextFormat format) {
    this.out = out;
    this.format = format;
  }

  <T> void write(Table<T> table, Snapshot snapshot) throws IOException {
    List<Scope.Row<T>> rows = table.scope().rows().apply(snapshot);
    if (rows.isEmpty()) {
      return;
    }
    List<String> labels = labelsOf(table.scope().labels(), rows);
    for (Family<T> family : table.families()) {
      unannounced = family.header();
      BiConsumer<String, T> samples =
          family instanceof Family.Numbers<T> numbers
              ? numbers(numbers)
              : histograms((Family.Histograms<T>) family);
      for (int i = 0; i < rows.size(); i++) {
        samples.accept(labels.get(i), rows.get(i).subject());
        if (text.length() > CHUNK) {
          flush();
        }
      }
    }
    flush();
  }

  private void announce(Family.Header header) {
    String name = format.familyName(header);
    text.append("# HELP ").append(name).append(' ').append(header.help()).append('\n');
    text.append("# TYPE ")
        .append(name)
        .append(' ')
        .append(Scope.labelValue(header.type()))
        .append('\n');
  }

  private <T> BiConsumer<String, T> numbers(Family.Numbers<T> family) {
    String name = family.header().name();
    List<String> own = ownLabels(family);
    return (labels, subject) -> {
      for (int i = 0; i < own.size(); i++) {
        double value = family.columns().get(i).reader().applyAsDouble(subject);
        if (PoolStatus.isKnown(value)) {
          series(name, labels, own.get(i), "");
          number(value);
        }
      }
    };
  }

  private <T> BiConsumer<String, T> histograms(Family.Histograms<T> family) {
    String name = family.header().name();
    String bucket = name + "_bucket";
    List<String> own = ownLabels(family);
    List<String> bounds = new ArrayList<>(); // The same in all of a family's series.
    return (labels, subject) -> {
      for (int i = 0; i < own.size(); i++) {
        Distribution durations = family.columns().get(i).reader().apply(subject);
        if (bounds.isEmpty()) {
          durations.bounds().forEach(bound -> bounds.add(label("le", bound.toString())));
          bounds.add(label("le", "+Inf"));
        }
        long count = 0;
        for (int j = 0; j < bounds.size(); j++) {
          count += durations.countIn(j);
          series(bucket, labels, own.get(i), bounds.get(j));
          text.append(count).append('\n');
        }
        series(name + "_count", labels, own.get(i), "");
        text.append(count).append('\n');
        series(name + "_sum", labels, own.get(i), "");
        number(durations.sumSeconds());
      }
    };
  }

  /** Each part holds any number of labels, with a comma after each. */
  private void series(String name, String rowLabels, String ownLabel, String bound) {
    if (unannounced != null) {
      announce(unannounced);
      unannounced = null;
    }
    text.append(name).append('{').append(rowLabels).append(ownLabel).append(bound);
    int last = text.length() - 1;
    if (text.charAt(last) == ',') {
      text.setCharAt(last, '}');
      text.append(' ');
    } else {
      text.setCharAt(last, ' ');
    }
  }

  /** Nearly all values are counts or whole milliseconds, which spares the slow general case. */
  private void number(double value) {
    long thousandths = Math.round(value * 1000);
    if (thousandths < 0 || thousandths / 1000.0 != value) {
      text.append(value).append('\n');
      return;
    }
    text.append(thousandths / 1000).append('.');
    int rest = (int) (thousandths % 1000);
    do {
      text.append((char) ('0' + rest / 100));
      rest = rest % 100 * 10;
    } while (rest > 0);
    text.append('\n');
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    text.setLength(0);
  }

  private static <T> List<String> labelsOf(List<String> names, List<Scope.Row<T>> rows) {
    List<String> all = new ArrayList<>(rows.size());
    StringBuilder labels = new StringBuilder();
    for (Scope.Row<T> row : rows) {
      labels.setLength(0);
      for (int i = 0; i < names.size(); i++) {
        appendLabel(labels, names.get(i), row.labelValues().get(i));
      }
      all.add(labels.toString());
    }
    return all;
  }

  private static List<String> ownLabels(Family<?> family) {
    String name = family.header().label();
    return family.columns().stream()
        .map(column -> name == null ? "" : label(name, column.labelValue()))
        .toList();
  }

  private static String label(String name, String value) {
    return appendLabel(new StringBuilder(), name, value).toString();
  }

  private static StringBuilder appendLabel(StringBuilder labels, String name, String value) {
    String escaped = value;
    if (value.indexOf('\\') >= 0 || value.indexOf('"') >= 0 || value.indexOf('\n') >= 0) {
      escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
    return labels.append(name).append("=\"").append(escaped).append("\",");
  }
}
