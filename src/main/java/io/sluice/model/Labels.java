package io.sluice.model;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A user's key-value pairs, in key order. They follow BigQuery's sizes, and are only ever text. */
public record Labels(SortedMap<String, String> entries) {
  private static final int MOST = 64;
  private static final int LONGEST = 63;

  public static final Labels NONE = of(Map.of());

  public Labels {
    Checks.inRange("number of labels", entries.size(), 0, MOST);
    entries.forEach((key, value) -> {
      if (key.isEmpty()) {
        throw Refusal.invalid("Invalid label: its key is empty.");
      }
      Checks.storable("label key " + Refusal.quote(key), key, LONGEST);
      Checks.storable("value of label " + Refusal.quote(key), value, LONGEST);
    });
    entries = Collections.unmodifiableSortedMap(new TreeMap<>(entries));
  }

  public static Labels of(Map<String, String> entries) {
    return new Labels(new TreeMap<>(entries));
  }
}
