package io.sluice.cli.config;

import io.sluice.model.Refusal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A mapping with a fixed set of keys. */
final class Section {
  private final Value whole;
  private final Map<String, Value> values;

  private Section(Value whole, Map<String, Value> values) {
    this.whole = whole;
    this.values = values;
  }

  static Section of(Value whole, List<String> keys) {
    Map<String, Value> values = new LinkedHashMap<>();
    for (Value.Entry entry : whole.entries()) {
      if (!keys.contains(entry.name())) {
        throw entry.value().fault("Unknown key. " + Typos.advice(entry.name(), keys));
      }
      values.put(entry.name(), entry.value());
    }
    return new Section(whole, values);
  }

  /** A list or a mapping, which reads as empty when the file does not have it. */
  Value get(String key) {
    return find(key).orElseGet(() -> whole.child(key, whole.line(), null));
  }

  Optional<Value> find(String key) {
    return Optional.ofNullable(values.get(key));
  }

  Value require(String key) {
    return find(key).orElseThrow(() -> whole.fault("The key " + key + " is missing."));
  }

  <T> T parsed(String key, Function<String, T> parser, T otherwise) {
    return find(key).map(value -> value.as(parser)).orElse(otherwise);
  }

  boolean flag(String key, boolean otherwise) {
    return find(key).map(Value::asBoolean).orElse(otherwise);
  }

  int integer(String key, int otherwise) {
    return find(key).map(Value::asInt).orElse(otherwise);
  }

  /**
   * Builds a settings record from optional keys. The record alone knows its ranges, so when it
   * refuses, the keys are given to it one more at a time, and the one that breaks it is blamed.
   */
  <T> T build(Function<Section, T> builder) {
    try {
      return builder.apply(this);
    } catch (Refusal refusal) {
      Map<String, Value> soFar = new HashMap<>();
      values.forEach((key, value) -> {
        soFar.put(key, value);
        value.blame(() -> builder.apply(new Section(whole, soFar)));
      });
      throw whole.fault(refusal.getMessage());
    }
  }
}
