package io.sluice.cli.config;

import static java.util.Comparator.comparingInt;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Guesses which key was meant. */
final class Typos {
  private Typos() {}

  static String advice(String typed, List<String> keys) {
    String folded = fold(typed);
    return keys.stream()
        .filter(key -> Math.abs(fold(key).length() - folded.length()) <= key.length())
        .filter(key -> isClose(folded, fold(key)))
        .min(comparingInt(key -> edits(folded, fold(key))))
        .map(key -> "Did you mean " + key + "?")
        .orElse("The keys here are " + String.join(", ", keys) + ".");
  }

  private static boolean isClose(String typed, String key) {
    return edits(typed, key) <= Math.max(2, key.length() / 3)
        || (typed.length() > 3 && key.contains(typed));
  }

  private static String fold(String key) {
    return key.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** Levenshtein's distance. */
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
