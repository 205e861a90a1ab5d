package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Checks;
import io.sluice.model.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One command of a script: a verb, plain words, and options written {@code name=value}. */
final class ScriptLine {
  private static final Pattern RANGE = Pattern.compile("([a-z]+)(\\d+)\\.\\.\\1(\\d+)");
  private static final Pattern DURATION = Pattern.compile("(-?\\d+)(ms|s|m|h)?");
  private static final Map<String, Long> UNITS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);

  final String verb;
  final List<String> words = new ArrayList<>();

  private final Map<String, String> options = new HashMap<>();
  private final Set<String> unread = new HashSet<>();

  ScriptLine(String text) {
    for (String word : text.split(" +", -1)) {
      String[] option = word.split("=", 2);
      Matcher range = RANGE.matcher(word);
      if (option.length == 2) {
        options.put(option[0], option[1]);
      } else if (range.matches()) {
        IntStream.rangeClosed(Integer.parseInt(range.group(2)), Integer.parseInt(range.group(3)))
            .forEach(number -> words.add(range.group(1) + number));
      } else {
        words.add(word);
      }
    }
    verb = words.remove(0);
    unread.addAll(options.keySet());
  }

  Optional<String> option(String name) {
    unread.remove(name);
    return Optional.ofNullable(options.get(name));
  }

  /** Null if the option is absent. */
  Long number(String name) {
    return option(name).map(Long::valueOf).orElse(null);
  }

  int number(String name, int otherwise) {
    return option(name).map(Integer::valueOf).orElse(otherwise);
  }

  <E extends Enum<E>> E constant(String name, Class<E> type, E otherwise) {
    return option(name).map(value -> Checks.oneOf(name, value, type)).orElse(otherwise);
  }

  List<String> list(String name) {
    return option(name).map(value -> List.of(value.split(",", -1))).orElse(List.of());
  }

  Location location() {
    return option("location").map(Location::new).orElse(Location.US);
  }

  /** The sum of its words, so that {@code 6h -1ms} is the last moment before six hours. */
  long duration() {
    return words.stream().mapToLong(ScriptLine::millis).sum();
  }

  /** A misspelt option would otherwise make a story pass for the wrong reason. */
  void requireAllRead() {
    assertThat(unread).as("options that %s does not have", verb).isEmpty();
  }

  static long millis(String text) {
    Matcher parts = DURATION.matcher(text);
    assertThat(parts.matches()).as("%s is a duration", text).isTrue();
    return Long.parseLong(parts.group(1))
        * UNITS.get(Objects.requireNonNullElse(parts.group(2), "ms"));
  }
}
