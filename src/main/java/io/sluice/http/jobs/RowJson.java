package io.sluice.http.jobs;

import io.sluice.http.wire.JsonWriter;
import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import java.util.Iterator;
import java.util.List;

/** Schemas and rows in BigQuery's encoding: {@code {"f": [{"v": "1"}, {"v": null}]}}. */
final class RowJson {
  private RowJson() {}

  /** Writes nothing for a statement that has no result. */
  static void writeSchema(JsonWriter out, List<Column> columns) {
    if (!columns.isEmpty()) {
      out.object("schema", schema -> schema.objects("fields", columns, RowJson::writeColumn));
    }
  }

  static void writeRow(
      JsonWriter out, List<Column> columns, List<SqlValue> values, TimestampFormat timestamps) {
    Iterator<SqlValue> value = values.iterator();
    out.objects(
        "f", columns, (cell, column) -> writeCell(cell, column.type(), value.next(), timestamps));
  }

  private static void writeColumn(JsonWriter out, Column column) {
    SqlType type = column.type() instanceof SqlType.Array array ? array.element() : column.type();
    out.text("name", column.name());
    out.text("mode", column.type() instanceof SqlType.Array ? "REPEATED" : "NULLABLE");
    if (type instanceof SqlType.Struct struct) {
      out.text("type", "RECORD");
      out.objects("fields", struct.fields(), RowJson::writeColumn);
    } else {
      out.text("type", schemaName((SqlType.Scalar) type));
    }
  }

  // Schemas keep the names of legacy SQL.
  private static String schemaName(SqlType.Scalar type) {
    return switch (type) {
      case BOOL -> "BOOLEAN";
      case INT64 -> "INTEGER";
      case FLOAT64 -> "FLOAT";
      default -> type.name();
    };
  }

  private static void writeCell(
      JsonWriter out, SqlType type, SqlValue value, TimestampFormat timestamps) {
    if (value instanceof SqlValue.Scalar scalar) {
      String text = scalar.text();
      out.text("v", type == SqlType.Scalar.TIMESTAMP ? timestamps.format(text) : text);
    } else if (type instanceof SqlType.Array array) {
      // As in BigQuery, a NULL array reads as an empty one.
      List<SqlValue> elements = value instanceof SqlValue.Array list ? list.elements() : List.of();
      out.objects(
          "v", elements, (cell, each) -> writeCell(cell, array.element(), each, timestamps));
    } else if (value instanceof SqlValue.Struct row && type instanceof SqlType.Struct struct) {
      out.object("v", inner -> writeRow(inner, struct.fields(), row.fields(), timestamps));
    } else {
      out.nothing("v");
    }
  }
}
