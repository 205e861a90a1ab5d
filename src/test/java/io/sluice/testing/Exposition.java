package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scrape, parsed. It fails on a line that it cannot read and on a series that appears twice. */
public record Exposition(Map<Series, Double> values, Map<String, String> types) {
  private static final Pattern SAMPLE = Pattern.compile("(\\w+)(?:\\{(.*)})? (\\S+)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");

  public record Series(String name, Map<String, String> labels) {}

  public static Exposition parse(String text) {
    Map<Series, Double> values = new LinkedHashMap<>();
    Map<String, String> types = new TreeMap<>();
    for (String line : text.lines().toList()) {
      if (line.startsWith("# TYPE ")) {
        String[] words = line.split(" ", -1);
        types.put(words[2], words[3]);
      } else if (!line.startsWith("#")) {
        Matcher sample = SAMPLE.matcher(line);
        if (!sample.matches()
            || values.put(
                    series(sample), Double.valueOf(sample.group(3).replace("Inf", "Infinity")))
                != null) {
          throw new AssertionError("Malformed or repeated: " + line);
        }
      }
    }
    return new Exposition(values, types);
  }

  /** The series of that name that have those labels, each written {@code name=value}. */
  public Map<Series, Double> select(String name, String... labels) {
    Map<Series, Double> selected = new LinkedHashMap<>();
    values.forEach((series, value) -> {
      if (series.name.equals(name) && Stream.of(labels).allMatch(label -> has(series, label))) {
        selected.put(series, value);
      }
    });
    return selected;
  }

  /** The value of the only such series. */
  public double value(String name, String... labels) {
    Map<Series, Double> selected = select(name, labels);
    assertThat(selected).as("%s%s", name, List.of(labels)).hasSize(1);
    return selected.values().iterator().next();
  }

  public double sum(String name, String... labels) {
    return select(name, labels).values().stream().mapToDouble(value -> value).sum();
  }

  /** The values that a label has among the series of that name. */
  public Set<String> labelValues(String name, String label) {
    return select(name).keySet().stream()
        .map(series -> series.labels.get(label))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static boolean has(Series series, String label) {
    String[] parts = label.split("=", 2);
    return parts[1].equals(series.labels.get(parts[0]));
  }

  private static Series series(Matcher sample) {
    Map<String, String> labels = new TreeMap<>();
    LABEL
        .matcher(Objects.toString(sample.group(2), ""))
        .results()
        .forEach(label -> labels.put(label.group(1), label.group(2)));
    return new Series(sample.group(1), labels);
  }
}
