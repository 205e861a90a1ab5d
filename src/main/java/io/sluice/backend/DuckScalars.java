package io.sluice.backend;

import io.sluice.model.SqlType;
import io.sluice.sql.ApiText;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** A scalar's way from DuckDB to the text that BigQuery's API gives for it. */
final class DuckScalars {

  // The years 1 to 9999. DuckDB also has longer ones, years before Christ and infinity.
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?: [\\d:.]+)?");

  private static final String INTERVAL_PARTS =
      "(12 * year(%1$s) + month(%1$s)) || ' ' || day(%1$s) || ' ' || "
          + "(3600000000 * hour(%1$s) + 60000000 * minute(%1$s) + microsecond(%1$s))";

  private DuckScalars() {}

  /** SQL for the text that {@link #inBigQueryForm} takes. */
  static String sql(String value, SqlType.Scalar type) {
    return switch (type) {
      case BYTES -> "to_base64(" + value + ")";
      case INTERVAL -> INTERVAL_PARTS.formatted(value);
      default -> "CAST(" + value + " AS VARCHAR)";
    };
  }

  static String inBigQueryForm(SqlType.Scalar type, String text) {
    return switch (type) {
      case BOOL, INT64, STRING, BYTES, JSON, GEOGRAPHY -> text;
      case FLOAT64 -> float64(text);
      case NUMERIC, BIGNUMERIC -> ApiText.decimal(new BigDecimal(text));
      case DATE -> isoDate(type, text);
      case TIME -> ApiText.withSixDecimals(text);
      case DATETIME -> ApiText.withSixDecimals(isoDate(type, text));
      case TIMESTAMP ->
          ApiText.timestamp(LocalDateTime.parse(isoDate(type, text)).toInstant(ZoneOffset.UTC));
      case INTERVAL -> interval(text);
    };
  }

  private static String float64(String text) {
    return switch (text) {
      case "nan", "-nan" -> "NaN";
      case "inf" -> "Infinity";
      case "-inf" -> "-Infinity";
      default -> ApiText.float64(Double.parseDouble(text));
    };
  }

  private static String isoDate(SqlType type, String text) {
    if (!DATE.matcher(text).matches()) {
      throw QueryFailure.invalidQuery(
          "%s value %s is outside the years 1 to 9999.".formatted(type, text));
    }
    return text.replace(' ', 'T');
  }

  private static String interval(String text) {
    String[] parts = text.split(" ", 3);
    return ApiText.interval(
        Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
  }
}
