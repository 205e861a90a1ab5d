package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Values by a key that a few of them may share. */
final class Index<K, V> {
  private final Map<K, List<V>> byKey = new HashMap<>();

  void add(K key, V value) {
    byKey.computeIfAbsent(key, _ -> new ArrayList<>(1)).add(value);
  }

  void remove(K key, V value) {
    requireNonNull(byKey.get(key)).remove(value);
    byKey.remove(key, List.of());
  }

  List<V> get(K key) {
    return byKey.getOrDefault(key, List.of());
  }
}
