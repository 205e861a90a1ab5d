package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.terms.Literals;
import java.math.BigDecimal;
import java.time.Instant;

/** Scalars in the text that BigQuery's API uses for them. */
public final class ApiText {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private ApiText() {}

  /**
   * A parameter's value in one plain form. Dates and times are in ISO 8601, a TIMESTAMP in UTC and
   * without its zone.
   *
   * @throws Refusal if it is no value of that type
   */
  public static String parameter(SqlType.Scalar type, String text) {
    try {
      return Literals.canonical(type, text);
    } catch (Mistake mistake) {
      throw mistake.refusal(text);
    }
  }

  /** The shortest text that reads back as the value. */
  public static String float64(double value) {
    return Double.toString(value);
  }

  public static String decimal(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  /** A TIME or DATETIME, which has either no decimals or six. */
  public static String withSixDecimals(String time) {
    int point = time.indexOf('.');
    return point < 0 ? time : time + "0".repeat(point + 7 - time.length());
  }

  /** Microseconds since the epoch. */
  public static String timestamp(Instant instant) {
    return Long.toString(instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000);
  }

  /** {@code Y-M D H:M:S.F}, each of the three with its own sign. */
  public static String interval(long months, long days, long micros) {
    long seconds = Math.abs(micros / MICROS_PER_SECOND);
    String decimals = Long.toString(MICROS_PER_SECOND + Math.abs(micros % MICROS_PER_SECOND));
    return "%s%s-%s %s %s%s:%s:%s%s"
        .formatted(
            months < 0 ? "-" : "",
            Math.abs(months / 12),
            Math.abs(months % 12),
            days,
            micros < 0 ? "-" : "",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            ("." + decimals.substring(1)).replaceFirst("\\.0+$|000$", ""));
  }
}
