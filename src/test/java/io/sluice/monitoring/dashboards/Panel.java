package io.sluice.monitoring.dashboards;

import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What every kind of Grafana panel has. */
abstract sealed class Panel permits Stat, Chart, Heatmap, Table {
  final ObjectNode json;

  Panel(String type, String title, String description, ObjectNode fields, String options) {
    json = Json.of("type: " + type).put("title", title).put("description", description);
    json.set("datasource", Dashboard.dataSource());
    json.putObject("fieldConfig").set("defaults", fields).putArray("overrides");
    json.set("options", Json.of(options));
  }

  /** Adds a query over the time range, and names it with the next letter. */
  final ObjectNode query(String query) {
    ArrayNode targets = json.withArray("targets");
    String name = Character.toString('A' + targets.size());
    ObjectNode target = targets.addObject().put("refId", name);
    target.set("datasource", Dashboard.dataSource());
    return target.put("expr", query).put("range", true).put("instant", false);
  }

  /** Adds a query of the present, so that a value which has gone is not shown as current. */
  final ObjectNode instantQuery(String query) {
    return query(query).put("range", false).put("instant", true);
  }

  /** Gives the series or column of that name field options of its own. */
  final void override(String name, ObjectNode options) {
    ObjectNode override = json.withArray("/fieldConfig/overrides").addObject();
    override.putObject("matcher").put("id", "byName").put("options", name);
    ArrayNode properties = override.putArray("properties");
    options.forEachEntry((id, value) -> properties.addObject().put("id", id).set("value", value));
  }
}
