package io.sluice.sql.terms;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Refusal;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates, times and time zones. {@code casts.txt} does the same while a query runs. */
public final class TimeLiterals {
  private static final String DATE = "(\\d{4})-(\\d\\d?)-(\\d\\d?)";
  private static final String TIME =
      "(?<h>\\d\\d?):(?<m>\\d\\d?):(?<s>\\d\\d?)(?:\\.(?<f>\\d{1,6}))?";
  private static final Map<Scalar, Pattern> FORMS =
      Map.of(
          Scalar.DATE, Pattern.compile(DATE),
          Scalar.TIME, Pattern.compile(TIME),
          Scalar.DATETIME, Pattern.compile(DATE + "(?:[Tt ]" + TIME + ")?"),
          Scalar.TIMESTAMP,
              Pattern.compile(
                  DATE + "(?:[Tt ]" + TIME + "(?<zone>[Zz]| ?[+-][\\d:]+| [A-Za-z]\\S*)?)?"));
  private static final Pattern OFFSET =
      Pattern.compile("(?:UTC)?([+-])(\\d\\d?)(?::(\\d\\d?)|(\\d\\d))?");
  private static final int LARGEST_OFFSET_HOURS = 14;
  private static final int LAST_YEAR = 9999;

  private TimeLiterals() {}

  static String canonical(Scalar type, String text) {
    Matcher parts = Literals.matched(requireNonNull(FORMS.get(type)), text);
    if (type == Scalar.TIME) {
      return LocalTime.MIDNIGHT.plus(sinceMidnight(parts)).toString();
    }
    LocalDateTime value =
        LocalDate.of(number(parts.group(1)), number(parts.group(2)), number(parts.group(3)))
            .atStartOfDay();
    if (type != Scalar.DATE && parts.group("h") != null) {
      value = value.plus(sinceMidnight(parts));
    }
    if (type == Scalar.TIMESTAMP && parts.group("zone") != null) {
      Instant instant = value.atZone(zone(parts.group("zone").strip())).toInstant();
      value = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
    Literals.require(value.getYear() >= 1 && value.getYear() <= LAST_YEAR);
    return type == Scalar.DATE ? value.toLocalDate().toString() : format(value);
  }

  public static String format(LocalDateTime value) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(value);
  }

  /** DuckDB's name for a time zone. */
  public static String zoneName(String text) {
    try {
      ZoneId zone = zone(text);
      return zone.equals(ZoneOffset.UTC)
          ? "UTC"
          : zone instanceof ZoneOffset ? "GMT" + zone : zone.getId();
    } catch (DateTimeException e) {
      throw new Mistake("Invalid time zone " + Refusal.quote(text));
    }
  }

  private static ZoneId zone(String text) {
    if (text.equalsIgnoreCase("Z") || text.equalsIgnoreCase("UTC")) {
      return ZoneOffset.UTC;
    }
    Matcher offset = OFFSET.matcher(text);
    if (offset.matches() && number(offset.group(2)) <= LARGEST_OFFSET_HOURS) {
      int sign = offset.group(1).equals("-") ? -1 : 1;
      int minutes = number(offset.group(3)) + number(offset.group(4));
      return ZoneOffset.ofHoursMinutes(sign * number(offset.group(2)), sign * minutes);
    }
    // Java also reads forms such as GMT+8, which the time zone database gives the other sign.
    ZoneId zone = ZoneId.of(text);
    if (text.matches("(?:GMT|UTC?)?[+-].*")) {
      throw new DateTimeException(text);
    }
    return zone;
  }

  /** A leap second is read as the start of the next minute. */
  private static Duration sinceMidnight(Matcher parts) {
    int seconds = number(parts.group("s"));
    Literals.require(seconds <= 60);
    String fraction = seconds == 60 || parts.group("f") == null ? "" : parts.group("f");
    LocalTime minute = LocalTime.of(number(parts.group("h")), number(parts.group("m")));
    return Duration.ofSeconds(
        (long) minute.toSecondOfDay() + seconds,
        number(fraction + "0".repeat(9 - fraction.length())));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
