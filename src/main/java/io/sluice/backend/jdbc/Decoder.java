package io.sluice.backend.jdbc;

import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How values of one of the database's types become those of a BigQuery type, with nothing lost.
 *
 * @param fetch gets a value from the driver
 * @param convert takes what {@code fetch} gives, unless that is null
 */
record Decoder(SqlType type, Fetch fetch, Function<Object, SqlValue> convert) {
  interface Fetch {
    @Nullable Object from(ResultSet row, int column) throws SQLException;
  }

  /** A value or a type that BigQuery cannot hold. The message follows the column's name. */
  static final class Misfit extends RuntimeException {
    Misfit(String what) {
      super(what, null, false, false);
    }
  }

  static Decoder of(Scalar type) {
    return of(type, type == Scalar.BYTES ? ResultSet::getBytes : ResultSet::getString);
  }

  static Decoder of(Scalar type, Fetch fetch) {
    return of(type, fetch, text -> ScalarParser.parse(type, text));
  }

  static Decoder of(Scalar type, Fetch fetch, UnaryOperator<String> parser) {
    return new Decoder(
        type,
        fetch,
        value -> {
          String text =
              value instanceof byte[] bytes
                  ? Base64.getEncoder().encodeToString(bytes)
                  : value.toString();
          try {
            return new SqlValue.Scalar(parser.apply(text));
          } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new Misfit(
                "has the value %s, which is not exactly one %s of BigQuery's"
                    .formatted(Refusal.quote(text), type));
          }
        });
  }

  /** A precision of 0 is none, and then each value is checked as it comes. */
  static Decoder decimal(int precision, int scale) {
    return of(precision == 0 ? Scalar.BIGNUMERIC : Scalar.decimal(precision, scale));
  }

  /** An array of these values, which {@code elements} gives as a list. */
  Decoder array(Fetch elements) {
    if (type instanceof SqlType.Array) {
      throw arrayOfArrays();
    }
    return new Decoder(
        new SqlType.Array(type),
        elements,
        list -> new SqlValue.Array(((List<?>) list).stream().map(this::decode).toList()));
  }

  static Misfit arrayOfArrays() {
    return new Misfit("is an array of arrays, which BigQuery lacks");
  }

  SqlValue decode(@Nullable Object value) {
    return value == null ? SqlValue.NULL : convert.apply(value);
  }
}
