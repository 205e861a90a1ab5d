package io.sluice.backend.jdbc;

import io.sluice.model.QueryParameter;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import io.sluice.sql.ApiText;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/** PostgreSQL's types to BigQuery's and back. */
final class PostgresTypes {
  private static final Pattern INTERVAL =
      Pattern.compile(
          "(?:(?<years>[-+]?\\d+) years? ?)?(?:(?<months>[-+]?\\d+) mons? ?)?"
              + "(?:(?<days>[-+]?\\d+) days? ?)?(?:(?<sign>[-+]?)(?<time>\\d+:\\d\\d:[\\d.]+))?");

  // The driver makes a string and a row of each, and we a value.
  private static final int BYTES_PER_ELEMENT = 200;

  private PostgresTypes() {}

  static Decoder decoder(ResultSetMetaData columns, int column) throws SQLException {
    String name = columns.getColumnTypeName(column);
    int precision = columns.getPrecision(column);
    int scale = columns.getScale(column);
    if (columns.getColumnType(column) != Types.ARRAY) {
      return scalar(name, precision, scale);
    }
    Decoder element = scalar(name.substring("_".length()), precision, scale);
    return element.array((row, index) -> elements(row, index, element));
  }

  private static Decoder scalar(String name, int precision, int scale) {
    return switch (name) {
      case "bool" -> Decoder.of(Scalar.BOOL);
      // The driver says serial for a column that has a sequence.
      case "int2", "int4", "int8", "oid", "smallserial", "serial", "bigserial" ->
          Decoder.of(Scalar.INT64);
      case "float4", "float8" -> Decoder.of(Scalar.FLOAT64);
      case "numeric" -> Decoder.decimal(precision, scale);
      case "bytea" -> Decoder.of(Scalar.BYTES);
      case "date" -> Decoder.of(Scalar.DATE);
      case "time" -> Decoder.of(Scalar.TIME);
      case "timestamp" -> Decoder.of(Scalar.DATETIME);
      case "timestamptz" -> Decoder.of(Scalar.TIMESTAMP);
      case "interval" -> Decoder.of(Scalar.INTERVAL, ResultSet::getString, PostgresTypes::interval);
      case "json", "jsonb" -> Decoder.of(Scalar.JSON);
      default -> Decoder.of(Scalar.STRING);
    };
  }

  /** An array's shape belongs to each value, not to its column. */
  private static @Nullable Object elements(ResultSet row, int column, Decoder element)
      throws SQLException {
    String text = row.getString(column);
    if (text == null) {
      return null;
    }
    if (text.startsWith("{{")) {
      throw Decoder.arrayOfArrays();
    }
    if (text.startsWith("[")) {
      throw new Decoder.Misfit("is an array whose subscripts do not start at 1");
    }
    if (countElements(text) > HeapWatch.MOST_BYTES / BYTES_PER_ELEMENT) {
      throw new HeapWatch.Exceeded();
    }
    List<@Nullable Object> values = new ArrayList<>();
    try (ResultSet elements = row.getArray(column).getResultSet()) {
      while (elements.next()) {
        values.add(element.fetch().from(elements, 2));
      }
    }
    return values;
  }

  /** Without splitting the array, which is what takes the memory. */
  private static int countElements(String array) {
    int elements = 1;
    boolean quoted = false;
    int at = 0;
    while (at < array.length()) {
      char c = array.charAt(at);
      quoted ^= c == '"';
      elements += c == ',' && !quoted ? 1 : 0;
      at += c == '\\' ? 2 : 1;
    }
    return elements;
  }

  private static String interval(String text) {
    Matcher parts = ScalarParser.matched(INTERVAL, text);
    long micros = parts.group("time") == null ? 0 : ScalarParser.micros(parts.group("time"));
    return ApiText.interval(
        12 * number(parts.group("years")) + number(parts.group("months")),
        number(parts.group("days")),
        "-".equals(parts.group("sign")) ? -micros : micros);
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  /** Each value goes as text, under the name of its type. */
  static Call.Binding binding(QueryParameter parameter) {
    SqlType declared = parameter.type();
    SqlType element = declared instanceof SqlType.Array array ? array.element() : declared;
    if (!(element instanceof Scalar type)) {
      throw ParameterValues.unsupported(parameter);
    }
    String name =
        switch (type) {
          case BOOL -> "bool";
          case INT64 -> "int8";
          case FLOAT64 -> "float8";
          case NUMERIC, BIGNUMERIC -> "numeric";
          case STRING -> "text";
          case BYTES -> "bytea";
          case DATE -> "date";
          case TIME -> "time";
          case DATETIME -> "timestamp";
          case TIMESTAMP -> "timestamptz";
          case INTERVAL -> "interval";
          case JSON -> "jsonb";
          case GEOGRAPHY -> throw ParameterValues.unsupported(parameter);
        };
    boolean isArray = declared instanceof SqlType.Array;
    String text =
        parameter.value() instanceof SqlValue.Array list
            ? arrayText(type, list)
            : text(type, parameter.value());
    return (statement, index) -> {
      PGobject value = new PGobject();
      value.setType(isArray ? "_" + name : name);
      value.setValue(text);
      statement.setObject(index, value);
    };
  }

  private static String arrayText(Scalar type, SqlValue.Array list) {
    StringJoiner elements = new StringJoiner(",", "{", "}");
    for (SqlValue element : list.elements()) {
      String text = text(type, element);
      elements.add(
          text == null ? "NULL" : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return elements.toString();
  }

  private static @Nullable String text(Scalar type, SqlValue value) {
    Object checked = ParameterValues.of(type, value);
    if (checked instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    return checked == null ? null : checked.toString();
  }
}
