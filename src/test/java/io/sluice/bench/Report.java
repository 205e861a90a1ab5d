package io.sluice.bench;

import java.util.Locale;

/** Prints a benchmark's figures beside their targets, as a Markdown table. */
final class Report {
  Report(Class<?> benchmark) {
    System.out.printf(
        "%n| %s | Figure | Target | Met |%n|---|---|---|---|%n", benchmark.getSimpleName());
  }

  void figure(String what, double value, String unit) {
    row(what, amount(value, unit), "", "");
  }

  void atMost(String what, double value, double target, String unit) {
    row(what, amount(value, unit), "at most " + amount(target, unit), verdict(value <= target));
  }

  void atLeast(String what, double value, double target, String unit) {
    row(what, amount(value, unit), "at least " + amount(target, unit), verdict(value >= target));
  }

  private static String verdict(boolean met) {
    return met ? "yes" : "**no**";
  }

  private static String amount(double value, String unit) {
    int decimals = value >= 100 || value == Math.rint(value) ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f %s", value, unit).strip();
  }

  private static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
