package io.sluice.sql.terms;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Identifiers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Types, names and strings as DuckDB spells them. */
public final class DuckText {
  private DuckText() {}

  /**
   * The DuckDB type that holds a GoogleSQL one. A TIMESTAMP is a plain TIMESTAMP in UTC, several
   * times faster than one with a time zone. BIGNUMERIC, JSON and GEOGRAPHY are carried as text.
   */
  public static String typeOf(SqlType type) {
    if (type instanceof SqlType.Array array) {
      return typeOf(array.element()) + "[]";
    }
    if (type instanceof SqlType.Struct struct) {
      List<String> names = fieldNames(struct);
      return IntStream.range(0, names.size())
          .mapToObj(i -> name(names.get(i)) + " " + typeOf(struct.fields().get(i).type()))
          .collect(Collectors.joining(", ", "STRUCT(", ")"));
    }
    return switch ((SqlType.Scalar) type) {
      case BOOL -> "BOOLEAN";
      case INT64 -> "BIGINT";
      case FLOAT64 -> "DOUBLE";
      case NUMERIC -> "DECIMAL(38,9)";
      case STRING, BIGNUMERIC, JSON, GEOGRAPHY -> "VARCHAR";
      case BYTES -> "BLOB";
      case DATETIME, TIMESTAMP -> "TIMESTAMP";
      case DATE, TIME, INTERVAL -> type.toString();
    };
  }

  /** A string literal that holds exactly this text. */
  public static String string(String text) {
    if (text.indexOf(0) >= 0) {
      return "decode(unhex('"
          + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8))
          + "'))";
    }
    return "'" + text.replace("'", "''") + "'";
  }

  /** A quoted identifier. */
  public static String name(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  /** DuckDB needs a different name for each field, which GoogleSQL does not. */
  public static List<String> fieldNames(SqlType.Struct struct) {
    List<String> names = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Column field : struct.fields()) {
      String name = field.name();
      for (int n = names.size() + 1; name.isEmpty() || !taken.add(Identifiers.key(name)); n++) {
        name = "_field_" + n;
      }
      names.add(name);
    }
    return names;
  }
}
