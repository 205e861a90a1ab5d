package io.sluice.sql.terms;

import io.sluice.model.Refusal;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of literals and parameters by GoogleSQL's rules, which DuckDB's differ from. */
public final class Literals {
  private static final Pattern INTEGER = Pattern.compile("([+-]?)(?:0[xX](\\p{XDigit}++)|(\\d++))");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)[+-]?(?:inf|infinity|nan)");
  private static final int NUMERIC_SCALE = 9;
  private static final int NUMERIC_WHOLE_DIGITS = 29;
  private static final int LONGEST_NUMERIC = 400;

  private Literals() {}

  public static Term of(Scalar type, String text) {
    String value = canonical(type, text);
    String sql =
        switch (type) {
          case BOOL -> value;
          case STRING -> DuckText.string(value);
          case BYTES -> "from_base64('" + value + "')";
          default -> "'" + value + "'::" + DuckText.typeOf(type);
        };
    // A float keeps its digits, since it may yet be read as a NUMERIC.
    return Term.constant(Term.Form.LITERAL, sql, type, type == Scalar.FLOAT64 ? text : value);
  }

  /** Text that DuckDB reads as the same value. */
  public static String canonical(Scalar type, String text) {
    try {
      return switch (type) {
        case STRING -> text;
        case BOOL ->
            matched(Pattern.compile("(?i)true|false"), text).group().toLowerCase(Locale.ROOT);
        case INT64 -> Long.toString(integer(text));
        case FLOAT64 -> NOT_FINITE.matcher(text).matches() ? text : finite(text);
        case NUMERIC -> numeric(text.strip());
        case BYTES -> Base64.getEncoder().encodeToString(Base64.getDecoder().decode(text));
        case DATE, TIME, DATETIME, TIMESTAMP -> TimeLiterals.canonical(type, text);
        case INTERVAL, BIGNUMERIC, JSON, GEOGRAPHY ->
            throw Mistake.unsupported("A literal or parameter of type " + type);
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw invalid(type, text);
    }
  }

  public static long integer(String text) {
    try {
      Matcher parts = matched(INTEGER, text);
      return parts.group(2) == null
          ? Long.parseLong(text)
          : Long.parseLong(parts.group(1) + parts.group(2), 16);
    } catch (IllegalArgumentException e) {
      throw invalid(Scalar.INT64, text);
    }
  }

  static Matcher matched(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    require(matcher.matches());
    return matcher;
  }

  static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
  }

  private static String finite(String text) {
    double value = Double.parseDouble(matched(DECIMAL, text).group());
    require(Double.isFinite(value));
    return Double.toString(value);
  }

  private static String numeric(String text) {
    require(text.length() <= LONGEST_NUMERIC);
    BigDecimal value = new BigDecimal(matched(DECIMAL, text).group());
    // Checked before scaling, which takes time in proportion to the exponent.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -NUMERIC_SCALE) {
      return "0";
    }
    require(wholeDigits <= NUMERIC_WHOLE_DIGITS);
    BigDecimal rounded = value.setScale(NUMERIC_SCALE, RoundingMode.HALF_UP);
    require(rounded.precision() <= NUMERIC_WHOLE_DIGITS + NUMERIC_SCALE);
    return rounded.toPlainString();
  }

  private static Mistake invalid(Scalar type, String text) {
    return new Mistake("Invalid " + type + " value " + Refusal.quote(text));
  }
}
