package io.sluice.bench;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A benchmark's arguments, each written {@code name=value}. */
final class Arguments {
  private final Map<String, String> values = new HashMap<>();

  /** Refuses any name but the known ones. */
  Arguments(String[] arguments, String... known) {
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      if (parts.length < 2 || !List.of(known).contains(parts[0])) {
        throw new IllegalArgumentException(
            "%s is not name=value with a name of %s".formatted(argument, List.of(known)));
      }
      values.put(parts[0], parts[1]);
    }
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name));
  }

  int number(String name, int otherwise) {
    return text(name).map(Integer::parseInt).orElse(otherwise);
  }

  Duration seconds(String name, int otherwise) {
    return Duration.ofSeconds(number(name, otherwise));
  }
}
