package io.sluice.backend;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.model.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/** A scalar's way from DuckDB to the text that BigQuery's API gives for it. */
final class ScalarText {
  private static final long MICROS_PER_SECOND = 1_000_000;

  // The years 1 to 9999. DuckDB also has longer ones, years before Christ and infinity.
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?: [\\d:.]+)?");

  private static final String INTERVAL_PARTS =
      "(12 * year(%1$s) + month(%1$s)) || ' ' || day(%1$s) || ' ' || "
          + "(3600000000 * hour(%1$s) + 60000000 * minute(%1$s) + microsecond(%1$s))";

  private ScalarText() {}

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
      case NUMERIC, BIGNUMERIC -> new BigDecimal(text).stripTrailingZeros().toPlainString();
      case DATE -> isoDate(type, text);
      case TIME -> withSixDecimals(text);
      case DATETIME -> withSixDecimals(isoDate(type, text));
      case TIMESTAMP -> Long.toString(epochMicros(LocalDateTime.parse(isoDate(type, text))));
      case INTERVAL -> interval(text);
    };
  }

  private static String float64(String text) {
    return switch (text) {
      case "nan", "-nan" -> "NaN";
      case "inf" -> "Infinity";
      case "-inf" -> "-Infinity";
      // The shortest text for the value, which Java 17's own method does not always give.
      default -> NumberOutput.toString(Double.parseDouble(text), true);
    };
  }

  private static String isoDate(SqlType type, String text) {
    if (!DATE.matcher(text).matches()) {
      throw QueryFailure.invalidQuery(
          "%s value %s is outside the years 1 to 9999.".formatted(type, text));
    }
    return text.replace(' ', 'T');
  }

  private static String withSixDecimals(String time) {
    int point = time.indexOf('.');
    return point < 0 ? time : time + "0".repeat(point + 7 - time.length());
  }

  private static long epochMicros(LocalDateTime utc) {
    Instant instant = utc.toInstant(ZoneOffset.UTC);
    return instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000;
  }

  /** From months, days and microseconds to {@code Y-M D H:M:S.F}, each with its own sign. */
  private static String interval(String text) {
    String[] parts = text.split(" ", 3);
    long months = Long.parseLong(parts[0]);
    long micros = Long.parseLong(parts[2]);
    long seconds = Math.abs(micros / MICROS_PER_SECOND);
    String decimals = Long.toString(MICROS_PER_SECOND + Math.abs(micros % MICROS_PER_SECOND));
    return "%s%s-%s %s %s%s:%s:%s%s"
        .formatted(
            months < 0 ? "-" : "",
            Math.abs(months / 12),
            Math.abs(months % 12),
            parts[1],
            micros < 0 ? "-" : "",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            ("." + decimals.substring(1)).replaceFirst("\\.0+$|000$", ""));
  }
}
