package io.sluice.monitoring.dashboards;

/** One number. */
final class Stat extends Panel {
  Stat(String title, String description, Measure measure, String query) {
    super(
        "stat",
        title,
        description,
        measure.options("text"),
        """
        reduceOptions: {calcs: [lastNotNull], fields: '', values: false}
        colorMode: value
        graphMode: none
        textMode: value
        """);
    Json.set(json, "/fieldConfig/defaults/color/mode", "thresholds");
    Json.set(json, "/fieldConfig/defaults/noValue", "Unknown");
    instantQuery(query);
  }

  /** A count of the jobs in one state, in that state's colour. */
  Stat(State state, String description, String query) {
    this(state.label(), description, Measure.COUNT, query);
    Json.set(json, "/fieldConfig/defaults/color", state.colour());
  }
}
