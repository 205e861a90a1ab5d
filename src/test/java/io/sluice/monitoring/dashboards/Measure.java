package io.sluice.monitoring.dashboards;

import tools.jackson.databind.node.ObjectNode;

/** How a kind of value is printed, and when it turns orange or red: where its alerts do. */
enum Measure {
  COUNT("unit: locale, decimals: 0", ""),
  LOST("unit: locale, decimals: 0", "{value: 1, color: red}"),
  PER_MINUTE("unit: 'suffix:/min'", ""),
  SECONDS("unit: s", ""),
  INTERACTIVE_WAIT("unit: s", "{value: 300, color: orange}"),
  TIMEOUT("unit: s, mappings: [{type: value, options: {'0': {text: No queueing}}}]", ""),
  SHARE("unit: percentunit, decimals: 0", ""),
  FILL("unit: percentunit, decimals: 0", "{value: 0.8, color: orange}, {value: 0.95, color: red}");

  private final String format;
  private final String steps;

  Measure(String format, String steps) {
    this.format = format;
    this.steps = steps;
  }

  boolean isRatio() {
    return this == SHARE || this == FILL;
  }

  boolean warns() {
    return !steps.isEmpty();
  }

  /** As Grafana's field options, in the colour {@code calm} until the value is a worry. */
  ObjectNode options(String calm) {
    return Json.of(
        "{%s, min: 0, thresholds: {mode: absolute, steps: [{value: null, color: %s}, %s]}}"
            .formatted(format, calm, steps));
  }
}
