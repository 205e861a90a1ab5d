package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.DuckDb;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A column of a Parquet file as a BigQuery column, with nothing lost.
 *
 * @param sql reads it; for a type that BigQuery lacks, fails the query that uses it
 */
record ParquetColumn(Column column, String sql) {
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"]|\"\")*+\"|\\[]|[(),]|[^\\s(),\\[]++");

  /**
   * @param duckType as DuckDB prints it, such as {@code STRUCT(tags VARCHAR[])}
   */
  static ParquetColumn of(String table, String name, String duckType) {
    String value = DuckDb.name(name);
    String lacking = "Column %s of table %s has type %s".formatted(name, table, duckType);
    if (duckType.equals("TIMESTAMP_NS")) {
      // What pandas writes, and nearly always with nothing below a microsecond.
      return new ParquetColumn(
          new Column(name, SqlType.Scalar.TIMESTAMP),
          "CASE WHEN epoch_ns(%1$s) %% 1000 <> 0 THEN %2$s ELSE CAST(%1$s AS TIMESTAMP) END"
              .formatted(value, error(lacking + " and values finer than BigQuery's microsecond.")));
    }
    Deque<String> tokens = new ArrayDeque<>();
    TOKEN.matcher(duckType).results().forEach(token -> tokens.add(token.group()));
    boolean isMap = take(tokens, "MAP");
    String sql = isMap ? "map_entries(" + value + ")" : value;
    return (isMap ? entries(tokens) : type(tokens))
        .filter(type -> tokens.isEmpty())
        .map(type -> new ParquetColumn(new Column(name, type), sql))
        .orElseGet(() ->
            new ParquetColumn(
                new Column(name, SqlType.Scalar.STRING),
                "CAST(%s AS VARCHAR)".formatted(error(lacking + ", which BigQuery lacks."))));
  }

  private static String error(String message) {
    return "error(" + DuckDb.string(message) + ")";
  }

  private static Optional<SqlType> type(Deque<String> tokens) {
    Optional<SqlType> type = element(tokens.remove(), tokens);
    while (take(tokens, "[]")) {
      type = type.filter(element -> !(element instanceof SqlType.Array)).map(SqlType.Array::new);
    }
    return type;
  }

  private static Optional<SqlType> element(String word, Deque<String> tokens) {
    return switch (word) {
      case "STRUCT" -> struct(tokens, () -> unquoted(tokens.remove()));
      case "DECIMAL" -> Optional.of(decimal(tokens));
      case "TIMESTAMP" -> {
        List.of("WITH", "TIME", "ZONE").forEach(part -> take(tokens, part));
        yield Optional.of(SqlType.Scalar.TIMESTAMP);
      }
      case "TIMESTAMP_S", "TIMESTAMP_MS" -> Optional.of(SqlType.Scalar.TIMESTAMP);
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER" ->
          Optional.of(SqlType.Scalar.INT64);
      case "UBIGINT" -> Optional.of(SqlType.Scalar.NUMERIC);
      case "FLOAT", "DOUBLE" -> Optional.of(SqlType.Scalar.FLOAT64);
      case "VARCHAR", "UUID" -> Optional.of(SqlType.Scalar.STRING);
      case "BLOB" -> Optional.of(SqlType.Scalar.BYTES);
      case "BOOLEAN" -> Optional.of(SqlType.Scalar.BOOL);
      case "DATE", "TIME", "INTERVAL", "JSON" -> Optional.of(SqlType.Scalar.valueOf(word));
      // A column of nothing but NULL, which is an INT64 in BigQuery.
      case "NULL", "\"NULL\"" -> Optional.of(SqlType.Scalar.INT64);
      default -> Optional.empty();
    };
  }

  private static Optional<SqlType> entries(Deque<String> tokens) {
    return struct(tokens, List.of("key", "value").iterator()::next).map(SqlType.Array::new);
  }

  private static Optional<SqlType> struct(Deque<String> tokens, Supplier<String> names) {
    List<Column> fields = new ArrayList<>();
    take(tokens, "(");
    do {
      String name = names.get();
      Optional<SqlType> type = type(tokens);
      if (type.isEmpty()) {
        return type;
      }
      fields.add(new Column(name, type.get()));
    } while (take(tokens, ","));
    return take(tokens, ")") ? Optional.of(new SqlType.Struct(fields)) : Optional.empty();
  }

  private static SqlType decimal(Deque<String> tokens) {
    take(tokens, "(");
    int precision = Integer.parseInt(tokens.remove());
    take(tokens, ",");
    int scale = Integer.parseInt(tokens.remove());
    take(tokens, ")");
    return SqlType.Scalar.decimal(precision, scale);
  }

  private static boolean take(Deque<String> tokens, String expected) {
    return expected.equals(tokens.peek()) && tokens.remove(expected);
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }
}
