package io.sluice.monitoring.dashboards;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Series over time. */
final class Chart extends Panel {
  private static final String STACKED = "{mode: normal, group: A}";

  Chart(String title, String description, Measure measure) {
    super(
        "timeseries",
        title,
        description,
        measure.options("transparent"),
        """
        legend: {showLegend: true, displayMode: list, placement: bottom, calcs: []}
        tooltip: {mode: multi, sort: desc}
        """);
    ObjectNode look = Json.of("{drawStyle: line, lineWidth: 2, fillOpacity: 0, showPoints: auto}");
    // Without an upper end, Grafana draws a series that is always 0 on an axis up to 100.
    look.put("axisSoftMax", measure == Measure.SECONDS ? 0.01 : 1);
    Json.set(look, "/thresholdsStyle/mode", measure.warns() ? "dashed" : "off");
    Json.set(json, "/fieldConfig/defaults/custom", look);
    Json.set(json, "/fieldConfig/defaults/color/mode", "palette-classic-by-name");
  }

  Chart line(State state, String query) {
    return series(state, query, "{}");
  }

  /** An area, stacked on those before it. */
  Chart area(State state, String query) {
    return series(
        state,
        query,
        "{custom.fillOpacity: 55, custom.lineWidth: 1, custom.stacking: " + STACKED + "}");
  }

  /** A dashed line that moves in steps. */
  Chart limit(State state, String query) {
    return series(
        state,
        query,
        "{custom.lineStyle: {fill: dash, dash: [10, 6]}, custom.lineInterpolation: stepAfter}");
  }

  Chart percentiles(Scope scope, String buckets) {
    return line(State.P50, scope.quantile(0.5, buckets))
        .line(State.P95, scope.quantile(0.95, buckets))
        .line(State.P99, scope.quantile(0.99, buckets));
  }

  /** A line for each series, coloured by its name so that it looks the same in every panel. */
  Chart each(String legend, String query) {
    query(query).put("legendFormat", legend);
    return this;
  }

  /** As {@link #each}, for the ten highest series. */
  Chart topTen(String legend, String query) {
    Json.set(json, "/fieldConfig/defaults/noValue", "Nothing above 0 was reported");
    return each(legend, Scope.topTen(query));
  }

  /** For series that add up to a whole. */
  Chart stacked() {
    Json.set(json, "/fieldConfig/defaults/custom/stacking", Json.of(STACKED));
    Json.set(json, "/fieldConfig/defaults/custom/fillOpacity", 40);
    return this;
  }

  /** A click on a series opens the dashboard of its pool or project. */
  Chart opens(Page page) {
    Json.set(json, "/fieldConfig/defaults/links", List.of(page.link("__field.labels")));
    return this;
  }

  private Chart series(State state, String query, String look) {
    override(state.label(), Json.of(look).set("color", state.colour()));
    return each(state.label(), query);
  }
}
