package io.sluice.monitoring.dashboards;

import tools.jackson.databind.node.ObjectNode;

/** A row for each set of labels, and a column for each query. All must keep the same labels. */
final class Table extends Panel {
  private final ObjectNode columns = Json.of("excludeByName: {Time: true}");

  Table(String title, String description) {
    super(
        "table",
        title,
        description,
        Json.of("{unit: none, custom: {align: auto, minWidth: 80, cellOptions: {type: auto}}}"),
        "{showHeader: true, cellHeight: sm}");
    json.putArray("transformations")
        .add(Json.of("{id: merge, options: {}}"))
        .add(Json.of("id: organize").set("options", columns));
  }

  Table label(String label, String heading) {
    return label(label, heading, Json.of("custom.filterable: true"));
  }

  Table label(String label, String heading, ObjectNode look) {
    ObjectNode order = columns.withObject("/indexByName");
    order.put(label, order.size());
    columns.withObject("/renameByName").put(label, heading);
    override(heading, look);
    return this;
  }

  /** The column of pools or projects: a click opens one's dashboard. */
  Table opens(Page page) {
    ObjectNode look = Json.of("{custom.filterable: true, custom.minWidth: 200}");
    look.putArray("links").add(page.link("__data.fields"));
    return label(page.subject(), page.heading(), look);
  }

  Table column(String heading, Measure measure, String query) {
    ObjectNode look = measure.options(measure.isRatio() ? "blue" : "text");
    look.putObject("color").put("mode", "thresholds");
    if (measure.isRatio()) {
      look.setAll(
          Json.of(
              """
              max: 1
              custom.minWidth: 130
              custom.cellOptions: {type: gauge, mode: basic, valueDisplayMode: text}
              """));
    } else if (measure.warns()) {
      look.set("custom.cellOptions", Json.of("type: color-text"));
    }
    String name = instantQuery(query).put("format", "table").get("refId").asString();
    return label("Value #" + name, heading, look);
  }

  /** The rows of a table that shows only labels. */
  Table rows(String query, String whenEmpty) {
    instantQuery(query).put("format", "table");
    Json.set(columns, "/excludeByName/Value", true);
    Json.set(json, "/fieldConfig/defaults/noValue", whenEmpty);
    return this;
  }

  Table sortedBy(String heading, boolean descending) {
    json.withArray("/options/sortBy")
        .addObject()
        .put("displayName", heading)
        .put("desc", descending);
    return this;
  }
}
