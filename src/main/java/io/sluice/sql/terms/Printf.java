package io.sluice.sql.terms;

import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code FORMAT}, as a concatenation of its text and its formatted values. */
final class Printf {
  private static final Pattern PIECE =
      Pattern.compile(
          "([^%]++|%%)|%([-+ 0']{0,5})(\\d{0,4})(?:\\.(\\d{1,2}))?(.?)", Pattern.DOTALL);
  private static final Set<SqlType> SAME_AS_CAST =
      Set.of(
          Scalar.STRING,
          Scalar.INT64,
          Scalar.BOOL,
          Scalar.DATE,
          Scalar.TIME,
          Scalar.DATETIME,
          Scalar.TIMESTAMP);

  private static final int DEFAULT_DIGITS = 6;
  private static final int NUMERIC_DIGITS = 9;

  private Printf() {}

  static String sql(String format, List<Term> values, UnaryOperator<String> quote) {
    List<String> pieces = new ArrayList<>(List.of("''"));
    Iterator<Term> next = values.iterator();
    for (Matcher piece = PIECE.matcher(format); piece.find(); ) {
      if (piece.group(1) != null) {
        pieces.add(quote.apply(piece.group().replace("%%", "%")));
      } else if (next.hasNext()) {
        pieces.add(value(piece, next.next(), quote));
      } else {
        throw new Mistake("Too few arguments to FORMAT for pattern " + Refusal.quote(format));
      }
    }
    if (next.hasNext()) {
      throw new Mistake("Too many arguments to FORMAT for pattern " + Refusal.quote(format));
    }
    return Template.apply("joined", "[" + String.join(", ", pieces) + "]");
  }

  private static String value(Matcher piece, Term value, UnaryOperator<String> quote) {
    String flags = piece.group(2);
    String width = piece.group(3);
    String precision = piece.group(4);
    String letter = piece.group(5);
    boolean text = letter.equals("s") || (letter.equals("t") && SAME_AS_CAST.contains(value.type));
    if (text && flags.matches("-?") && !width.startsWith("0")) {
      String sql =
          letter.equals("s")
              ? Coercions.coerce(value, Scalar.STRING).sql
              : "coalesce(" + Casts.cast(value, Scalar.STRING, false).sql + ", 'NULL')";
      sql = precision == null ? sql : "left(" + sql + ", " + Integer.parseInt(precision) + ")";
      return aligned(sql, flags, width);
    }
    if (value.type == Scalar.NUMERIC && letter.matches("[fF]") && !flags.contains("0")) {
      int digits = precision == null ? DEFAULT_DIGITS : Integer.parseInt(precision);
      return aligned(fixedPoint(value, flags, digits), flags, width);
    }
    String spec = quote.apply(piece.group().replace('\'', ',').replace('i', 'd'));
    boolean groupsZeros = flags.contains("'") && flags.contains("0");
    if (letter.matches("[di]") && precision == null && !groupsZeros) {
      return "printf(" + spec + ", " + Coercions.coerce(value, Scalar.INT64).sql + ")";
    }
    if (letter.matches("[xXo]") && precision == null && flags.matches("[-0]*")) {
      return Template.apply("format_unsigned", spec, Coercions.coerce(value, Scalar.INT64).sql);
    }
    if (letter.matches(flags.contains("'") ? "f" : "[feEgG]")
        && value.type != Scalar.NUMERIC
        && !groupsZeros) {
      return "printf(" + spec + ", " + Coercions.coerce(value, Scalar.FLOAT64).sql + ")";
    }
    throw Mistake.unsupported(
        "FORMAT with " + Refusal.quote(piece.group()) + " for a value of type " + value.type);
  }

  /** DuckDB's printf would make a float of a NUMERIC, and round 1.005 down. */
  private static String fixedPoint(Term value, String flags, int digits) {
    int kept = Math.min(digits, NUMERIC_DIGITS);
    String plus = flags.contains("+") ? "'+'" : flags.contains(" ") ? "' '" : "''";
    String sql = Template.apply("fixed_point", value.sql, Integer.toString(kept), plus);
    sql = flags.contains("'") ? Template.apply("grouped", sql) : sql;
    return "(" + sql + " || '" + "0".repeat(digits - kept) + "')";
  }

  private static String aligned(String sql, String flags, String width) {
    return width.isEmpty()
        ? sql
        : Template.apply(flags.contains("-") ? "align_left" : "align_right", sql, width);
  }
}
