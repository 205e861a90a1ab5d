package io.sluice.model;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** A GoogleSQL type. {@code toString} gives its name as GoogleSQL writes it. */
public sealed interface SqlType {
  enum Scalar implements SqlType {
    BOOL,
    INT64,
    FLOAT64,
    NUMERIC,
    BIGNUMERIC,
    STRING,
    BYTES,
    DATE,
    TIME,
    DATETIME,
    TIMESTAMP,
    INTERVAL,
    JSON,
    GEOGRAPHY;

    /** NUMERIC if it holds every decimal of that many digits, {@code scale} after the point. */
    public static Scalar decimal(int precision, int scale) {
      return scale <= 9 && precision - scale <= 29 ? NUMERIC : BIGNUMERIC;
    }

    /** The type of that name or alias, in any letter case. */
    public static Optional<Scalar> named(String name) {
      String upper = name.toUpperCase(Locale.ROOT);
      return switch (upper) {
        case "INT", "SMALLINT", "INTEGER", "BIGINT", "TINYINT", "BYTEINT" -> Optional.of(INT64);
        case "FLOAT" -> Optional.of(FLOAT64);
        case "BOOLEAN" -> Optional.of(BOOL);
        case "DECIMAL" -> Optional.of(NUMERIC);
        case "BIGDECIMAL" -> Optional.of(BIGNUMERIC);
        default -> List.of(values()).stream().filter(t -> t.name().equals(upper)).findFirst();
      };
    }
  }

  /** As in BigQuery, the element is never itself an array. */
  record Array(SqlType element) implements SqlType {
    public Array {
      if (element instanceof Array) {
        throw Refusal.invalid("An array cannot hold arrays: wrap the inner one in a STRUCT.");
      }
    }

    @Override
    public String toString() {
      return "ARRAY<" + element + ">";
    }
  }

  /** Within a query a field may have an empty name; in a result each has one of its own. */
  record Struct(List<Column> fields) implements SqlType {
    public Struct {
      fields = List.copyOf(fields);
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(Column::toString)
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
  }
}
