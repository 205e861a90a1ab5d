package io.sluice.backend.jdbc;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.ApiText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * From a scalar as databases print it to BigQuery's text for it. Text is the one form in which
 * every driver gives all of a value, whatever this machine's time zone.
 */
final class ScalarParser {
  private static final int BIG_NUMERIC_DECIMALS = 38;
  private static final int BIG_NUMERIC_BITS = 255;
  private static final String DATE = "(?<date>(?!0000)\\d{4}-\\d\\d-\\d\\d)";
  private static final String TIME =
      "(?<minute>\\d\\d:\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<micros>\\d{0,5}[1-9])?0*+)?)?";
  private static final Pattern ONLY_DATE = Pattern.compile(DATE);
  private static final Pattern ONLY_TIME = Pattern.compile(TIME);
  private static final Pattern DATETIME = Pattern.compile(DATE + "[ T]" + TIME);
  private static final Pattern TIMESTAMP =
      Pattern.compile(DATETIME.pattern() + " ?(?<zone>[-+A-Z]\\S*)");

  private ScalarParser() {}

  /** Throws a runtime exception if the type cannot hold exactly this value. */
  static String parse(Scalar type, String text) {
    return switch (type) {
      case STRING, BYTES, JSON, GEOGRAPHY, INTERVAL -> text;
      case BOOL -> bool(text);
      case INT64 -> Long.toString(Long.parseLong(text));
      case FLOAT64 -> ApiText.float64(Double.parseDouble(text));
      case NUMERIC, BIGNUMERIC -> decimal(type, new BigDecimal(text).stripTrailingZeros());
      case DATE -> date(matched(ONLY_DATE, text));
      case TIME -> time(matched(ONLY_TIME, text));
      case DATETIME -> dateTime(matched(DATETIME, text));
      case TIMESTAMP -> timestamp(matched(TIMESTAMP, text));
    };
  }

  static Matcher matched(Pattern pattern, String text) {
    Matcher parts = pattern.matcher(text);
    require(parts.matches());
    return parts;
  }

  /** The microseconds in {@code H:M:S.F}, with any number of hours. */
  static long micros(String duration) {
    String[] parts = duration.split(":", 3);
    long minutes = Long.parseLong(parts[0]) * 60 + Long.parseLong(parts[1]);
    return BigDecimal.valueOf(minutes * 60)
        .add(new BigDecimal(parts[2]))
        .movePointRight(6)
        .longValueExact();
  }

  static void require(boolean exact) {
    if (!exact) {
      throw new IllegalArgumentException();
    }
  }

  private static String bool(String text) {
    return switch (text) {
      case "t", "true", "1" -> "true";
      case "f", "false", "0" -> "false";
      default -> throw new IllegalArgumentException();
    };
  }

  private static String decimal(Scalar type, BigDecimal value) {
    require(
        Scalar.decimal(value.precision(), value.scale()) == Scalar.NUMERIC
            || (type == Scalar.BIGNUMERIC
                && value.setScale(BIG_NUMERIC_DECIMALS).unscaledValue().bitLength()
                    <= BIG_NUMERIC_BITS));
    return ApiText.decimal(value);
  }

  private static String date(Matcher parts) {
    return LocalDate.parse(parts.group("date")).toString();
  }

  private static String time(Matcher parts) {
    String whole =
        LocalTime.parse(parts.group("minute"))
            + ":"
            + Objects.requireNonNullElse(parts.group("second"), "00");
    String micros = parts.group("micros");
    return micros == null ? whole : ApiText.withSixDecimals(whole + "." + micros);
  }

  private static String dateTime(Matcher parts) {
    return date(parts) + "T" + time(parts);
  }

  private static String timestamp(Matcher parts) {
    LocalDateTime local = LocalDateTime.parse(dateTime(parts));
    List<ZoneOffset> offsets = ZoneId.of(parts.group("zone")).getRules().getValidOffsets(local);
    // When clocks go back, a named zone has each local time twice.
    require(offsets.size() == 1);
    int year = local.minusSeconds(offsets.get(0).getTotalSeconds()).getYear();
    require(year >= 1 && year <= 9999);
    return ApiText.timestamp(local.toInstant(offsets.get(0)));
  }
}
