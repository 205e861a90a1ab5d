package io.sluice.store;

import io.sluice.model.Column;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryDetails;
import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.model.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * The part of a query that has no column of its own, as JSON. It is spelt out by hand, so that
 * renaming something in the model cannot change what is stored.
 */
final class QueryOptions {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private QueryOptions() {}

  static String of(QueryDetails query) {
    QuerySpec spec = query.spec();
    ObjectNode options = NODES.objectNode().put("readOnly", query.readOnly());
    if (query.resultId() != null) {
      options.put("result", query.resultId().toString());
    }
    if (spec.legacySql()) {
      options.put("legacySql", true);
    }
    if (spec.defaultDataset() != null) {
      options.put("dataset", spec.defaultDataset());
    }
    TableId table = spec.destination();
    if (table != null) {
      options
          .putArray("destination")
          .add(table.project().id())
          .add(table.dataset())
          .add(table.table());
    }
    for (QueryParameter parameter : spec.parameters()) {
      options
          .withArrayProperty("parameters")
          .addArray()
          .add(parameter.name())
          .add(json(parameter.type()))
          .add(json(parameter.value()));
    }
    return options.toString();
  }

  static QueryDetails read(String text, String statementType, JsonNode options) {
    List<QueryParameter> parameters = new ArrayList<>();
    for (JsonNode parameter : options.path("parameters")) {
      SqlType type = type(parameter.get(1));
      parameters.add(
          new QueryParameter(parameter.get(0).stringValue(), type, value(type, parameter.get(2))));
    }
    JsonNode table = options.get("destination");
    QuerySpec spec =
        new QuerySpec(
            text,
            parameters,
            options.path("dataset").stringValue(null),
            table == null
                ? null
                : new TableId(
                    new ProjectId(table.get(0).asString()),
                    table.get(1).asString(),
                    table.get(2).asString()),
            options.path("legacySql").asBoolean());
    String result = options.path("result").stringValue(null);
    return new QueryDetails(
        spec,
        statementType,
        options.path("readOnly").asBoolean(),
        result == null ? null : UUID.fromString(result));
  }

  /** A scalar is its name, an array is {@code {"of": type}}, and a struct is a list of pairs. */
  private static JsonNode json(SqlType type) {
    return switch (type) {
      case SqlType.Array array -> NODES.objectNode().set("of", json(array.element()));
      case SqlType.Struct struct -> {
        ArrayNode fields = NODES.arrayNode();
        struct
            .fields()
            .forEach(field -> fields.addArray().add(field.name()).add(json(field.type())));
        yield fields;
      }
      case SqlType.Scalar scalar -> NODES.stringNode(scalar.name());
    };
  }

  private static SqlType type(JsonNode json) {
    if (json.isObject()) {
      return new SqlType.Array(type(json.get("of")));
    }
    if (json.isArray()) {
      return new SqlType.Struct(
          json.valueStream()
              .map(pair -> new Column(pair.get(0).asString(), type(pair.get(1))))
              .toList());
    }
    return SqlType.Scalar.valueOf(json.asString());
  }

  private static JsonNode json(SqlValue value) {
    return switch (value) {
      case SqlValue.Array array -> json(array.elements());
      case SqlValue.Struct struct -> json(struct.fields());
      case SqlValue.Scalar(String text) -> NODES.stringNode(text);
      case SqlValue.Null _ -> NODES.nullNode();
    };
  }

  private static JsonNode json(List<SqlValue> values) {
    return NODES.arrayNode().addAll(values.stream().map(QueryOptions::json).toList());
  }

  private static SqlValue value(SqlType type, JsonNode json) {
    if (!json.isArray()) {
      return json.isNull() ? SqlValue.NULL : new SqlValue.Scalar(json.asString());
    }
    if (type instanceof SqlType.Array array) {
      return new SqlValue.Array(
          json.valueStream().map(each -> value(array.element(), each)).toList());
    }
    List<Column> fields = ((SqlType.Struct) type).fields();
    return new SqlValue.Struct(
        IntStream.range(0, fields.size())
            .mapToObj(i -> value(fields.get(i).type(), json.get(i)))
            .toList());
  }
}
