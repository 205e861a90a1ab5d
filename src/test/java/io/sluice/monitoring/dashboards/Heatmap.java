package io.sluice.monitoring.dashboards;

/** A histogram of seconds over time. */
final class Heatmap extends Panel {
  Heatmap(String title, String description, String jobsByBucket) {
    super(
        "heatmap",
        title,
        description,
        Json.of("unit: short"),
        """
        calculate: false
        cellGap: 1
        color: {mode: scheme, scheme: Purples, steps: 32, exponent: 0.5, fill: purple, reverse: false}
        filterValues: {le: 1.0e-9}
        legend: {show: true}
        rowsFrame: {layout: le, value: Jobs a minute}
        tooltip: {mode: single, yHistogram: true}
        yAxis: {unit: s, axisPlacement: left}
        """);
    json.put("maxDataPoints", 60);
    query(jobsByBucket).put("format", "heatmap").put("legendFormat", "{{le}}");
  }
}
