package io.sluice.sql.terms;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The units that date and time functions take as a bare word. */
public enum DatePart {
  MICROSECOND(1),
  MILLISECOND(1_000),
  SECOND(1_000_000),
  MINUTE(60_000_000),
  HOUR(3_600_000_000L),
  DAY(86_400_000_000L),
  WEEK(0),
  ISOWEEK(0),
  MONTH(0),
  QUARTER(0),
  YEAR(0),
  ISOYEAR(0),
  DAYOFWEEK(0),
  DAYOFYEAR(0),
  DATE(0),
  TIME(0),
  DATETIME(0);

  private static final List<String> WEEKDAYS =
      List.of("SUNDAY", "MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY");

  private final long micros;

  DatePart(long micros) {
    this.micros = micros;
  }

  /** Reads {@code HOUR..DAY YEAR}. */
  public static Set<DatePart> setOf(String ranges) {
    Set<DatePart> parts = EnumSet.noneOf(DatePart.class);
    for (String range : ranges.split(" ", -1)) {
      String[] ends = range.split("\\.\\.", -1);
      parts.addAll(EnumSet.range(valueOf(ends[0]), valueOf(ends[ends.length - 1])));
    }
    return parts;
  }

  public static DatePart of(Term term) {
    return valueOf(term.text);
  }

  /** As SQL a part is DuckDB's name for it, and a week is its first day, from 0 for Sunday. */
  public static Term term(Expr expr) {
    if (expr instanceof Expr.Call call
        && call.name().equals("WEEK")
        && call.arguments().size() == 1
        && WEEKDAYS.contains(word(call.arguments().get(0)))) {
      return WEEK.term(Integer.toString(WEEKDAYS.indexOf(word(call.arguments().get(0)))));
    }
    for (DatePart part : values()) {
      if (part.name().equals(word(expr))) {
        return part.term(part == WEEK ? "0" : part == ISOWEEK ? "'week'" : "'" + part + "'");
      }
    }
    throw new Mistake(expr.at(), "A valid date part name is required");
  }

  /** The length of a part of a day, or of a day. */
  long micros() {
    return micros;
  }

  boolean isOfTime() {
    return compareTo(DAY) < 0 || this == TIME;
  }

  private Term term(String sql) {
    return Term.constant(Term.Form.DATE_PART, sql, SqlType.Scalar.STRING, name());
  }

  private static String word(Expr expr) {
    return expr instanceof Expr.Name name ? name.name().toUpperCase(Locale.ROOT) : "";
  }
}
