package io.sluice.monitoring.dashboards;

import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A Grafana dashboard, laid out line by line from the top. */
final class Dashboard {
  private static final int COLUMNS = 24;

  private final ObjectNode json;
  private int top;

  Dashboard(Page page, String description) {
    json = Json.of("uid: " + page.uid());
    json.put("title", "Sluice / " + page.heading()).put("description", description);
    json.setAll(
        Json.of(
            """
            tags: [sluice]
            schemaVersion: 39
            editable: true
            graphTooltip: 1
            refresh: 30s
            time: {from: now-1h, to: now}
            templating:
              list: [{type: datasource, name: datasource, label: Data source, query: prometheus}]
            """));
    Stream.of(Page.values())
        .filter(other -> other != page)
        .forEach(other -> json.withArray("links").add(other.link()));
    json.withArray("/annotations/list")
        .add(
            Json.of("{name: Restarts, enable: true, iconColor: '#8e8e8e', useValueForTime: true}")
                .put("expr", Scope.DEPLOYMENT.select("start_timestamp_seconds") + " * 1000")
                .put("titleFormat", "Sluice {{version}} started on {{instance}}")
                .set("datasource", dataSource()));
    pickOne("job", "Deployment", "sluice_start_timestamp_seconds");
    pickAny("instance", "Instance", new Scope("job=~'$job'").select("start_timestamp_seconds"));
  }

  static ObjectNode dataSource() {
    return Json.of("{type: prometheus, uid: '${datasource}'}");
  }

  /** Adds a variable that holds one value of a label. */
  Dashboard pickOne(String label, String heading, String series) {
    variable(label, heading, series);
    return this;
  }

  /** Adds a variable that holds any values of a label; all at first. */
  Dashboard pickAny(String label, String heading, String series) {
    variable(label, heading, series)
        .setAll(
            Json.of(
                "{multi: true, includeAll: true, allValue: .*, current: {text: All, value: $__all}}"));
    return this;
  }

  Dashboard section(String title) {
    place(Json.of("{type: row, collapsed: false, panels: []}").put("title", title), 0, COLUMNS, 1);
    top++;
    return this;
  }

  /** Adds panels of equal width, side by side. */
  Dashboard line(int height, Panel... panels) {
    int width = COLUMNS / panels.length;
    for (int i = 0; i < panels.length; i++) {
      place(panels[i].json, i * width, width, height);
    }
    top += height;
    return this;
  }

  /** Adds a panel and, beside it, one half as wide. */
  Dashboard wideAndNarrow(int height, Panel wide, Panel narrow) {
    int third = COLUMNS / 3;
    place(wide.json, 0, 2 * third, height);
    place(narrow.json, 2 * third, third, height);
    top += height;
    return this;
  }

  JsonNode json() {
    return json;
  }

  private ObjectNode variable(String label, String heading, String series) {
    ObjectNode variable =
        Json.of("{type: query, refresh: 2, sort: 1}")
            .put("name", label)
            .put("label", heading)
            .put("query", "label_values(" + series + ", " + label + ")")
            .set("datasource", dataSource());
    json.withArray("/templating/list").add(variable);
    return variable;
  }

  private void place(ObjectNode panel, int left, int width, int height) {
    ArrayNode panels = json.withArray("panels");
    panels.add(panel.put("id", panels.size() + 1));
    panel.putObject("gridPos").put("x", left).put("y", top).put("w", width).put("h", height);
  }
}
