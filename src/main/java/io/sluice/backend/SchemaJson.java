package io.sluice.backend;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.model.Column;
import io.sluice.model.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A result's columns as they are stored: a name, and a scalar type or fields, perhaps repeated. */
final class SchemaJson {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SchemaJson() {}

  static String write(List<Column> schema) {
    return nodeOf(schema).toString();
  }

  static List<Column> read(String text) throws IOException {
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
              : SqlType.Scalar.valueOf(node.path("type").asText());
      columns.add(
          new Column(
              node.path("name").asText(), node.has("repeated") ? new SqlType.Array(type) : type));
    }
    return columns;
  }
}
