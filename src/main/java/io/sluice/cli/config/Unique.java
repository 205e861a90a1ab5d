package io.sluice.cli.config;

import java.util.HashMap;
import java.util.Map;

/** Things that the file may name only once. */
final class Unique<T> {
  private final Map<T, Value> firstUse = new HashMap<>();

  void claim(T thing, Value at, String description) {
    Value first = firstUse.putIfAbsent(thing, at);
    if (first != null) {
      throw at.fault(
          "%s appears twice: it is also on line %s, as %s."
              .formatted(description, first.line(), first.key()));
    }
  }
}
