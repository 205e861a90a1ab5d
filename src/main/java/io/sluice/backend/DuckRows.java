package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/**
 * Gets a query's rows out of DuckDB as text, arrays and structs as JSON. Only one row is on the
 * heap at a time, and no value passes through {@code java.sql}'s dates, with their time zone and
 * Julian calendar.
 */
record DuckRows(List<Column> columns) {
  private static final String TOO_LARGE_MARK = "value too large for a result";
  static final String TOO_LARGE = "Invalid Input Error: " + TOO_LARGE_MARK;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxTokenCount(2L * StoredRows.HEAVIEST_ROW / StoredRows.VALUE_WEIGHT)
                  .build())
          .build();

  /** The query, with each column as the text that {@link #read} expects. */
  String select(String query) {
    StringJoiner names = new StringJoiner(", ");
    StringJoiner texts = new StringJoiner(", ");
    StringJoiner checked = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      String name = "c" + i;
      SqlType type = columns.get(i).type();
      names.add(name);
      texts.add("CAST(%s AS VARCHAR) AS %s".formatted(text(name, type, 0), name));
      checked.add(
          isShort(type)
              ? name
              : "CASE WHEN strlen(%1$s) > %2$s THEN error('%3$s') ELSE %1$s END"
                  .formatted(name, StoredRows.HEAVIEST_ROW, TOO_LARGE_MARK));
    }
    return "SELECT %s FROM (SELECT %s FROM (%s) AS result(%s))"
        .formatted(checked, texts, query, names);
  }

  List<SqlValue> read(DuckDBDataChunkReader chunk, int row) {
    List<SqlValue> values = new ArrayList<>(columns.size());
    long weight = 0;
    for (int i = 0; i < columns.size(); i++) {
      SqlValue value = valueOf(chunk.vector(i).getString(row), columns.get(i).type());
      weight = StoredRows.addWeight(weight, value);
      values.add(value);
    }
    return values;
  }

  private static boolean isShort(SqlType type) {
    return type instanceof SqlType.Scalar
        && !Set.of("VARCHAR", "BLOB").contains(DuckDb.typeOf(type));
  }

  private static String text(String value, SqlType type, int depth) {
    return switch (type) {
      case SqlType.Array array -> {
        String element = "e" + depth;
        yield "to_json(list_transform(%s, lambda %s: %s))"
            .formatted(value, element, text(element, array.element(), depth + 1));
      }
      case SqlType.Struct struct -> {
        StringJoiner fields = new StringJoiner(", ");
        for (int i = 0; i < struct.fields().size(); i++) {
          String field = "struct_extract_at(%s, %s)".formatted(value, i + 1);
          fields.add(text(field, struct.fields().get(i).type(), depth));
        }
        yield "CASE WHEN %s IS NOT NULL THEN json_array(%s) END".formatted(value, fields);
      }
      case SqlType.Scalar scalar -> DuckScalars.sql(value, scalar);
    };
  }

  private static SqlValue valueOf(@Nullable String text, SqlType type) {
    if (text == null) {
      return SqlValue.NULL;
    }
    if (type instanceof SqlType.Scalar scalar) {
      return new SqlValue.Scalar(DuckScalars.inBigQueryForm(scalar, text));
    }
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), text)) {
      json.nextToken();
      return StoredRows.read(json, type, DuckScalars::inBigQueryForm);
    } catch (StreamConstraintsException e) {
      throw StoredRows.rowTooLarge();
    }
  }
}
