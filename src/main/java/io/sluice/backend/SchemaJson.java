package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A result's columns as they are stored: a name, and a scalar type or fields, perhaps repeated. */
final class SchemaJson {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SchemaJson() {}

  static String write(List<Column> schema) {
    return nodeOf(schema).toString();
  }

  static List<Column> read(String text) {
    return columnsOf(JSON.readTree(text));
  }

  private static ArrayNode nodeOf(List<Column> columns) {
    ArrayNode nodes = JSON.createArrayNode();
    for (Column column : columns) {
      ObjectNode node = nodes.addObject().put("name", column.name());
      SqlType type = column.type();
      if (type instanceof SqlType.Array array) {
        node.put("repeated", true);
        type = array.element();
      }
      if (type instanceof SqlType.Struct struct) {
        node.set("fields", nodeOf(struct.fields()));
      } else {
        node.put("type", type.toString());
      }
    }
    return nodes;
  }

  private static List<Column> columnsOf(JsonNode nodes) {
    List<Column> columns = new ArrayList<>();
    for (JsonNode node : nodes) {
      SqlType type =
          node.has("fields")
              ? new SqlType.Struct(columnsOf(node.path("fields")))
              : SqlType.Scalar.valueOf(node.path("type").asString());
      columns.add(
          new Column(
              node.path("name").asString(), node.has("repeated") ? new SqlType.Array(type) : type));
    }
    return columns;
  }
}
