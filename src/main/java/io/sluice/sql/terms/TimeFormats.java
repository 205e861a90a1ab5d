package io.sluice.sql.terms;

import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The format elements of {@code FORMAT_TIMESTAMP}, {@code PARSE_TIMESTAMP} and their kin. */
final class TimeFormats {
  private static final Pattern PIECE = Pattern.compile("[^%]++|%(?:E[\\d*]?)?.?", Pattern.DOTALL);
  private static final Map<String, String> SHORTHANDS =
      Map.of(
          "%F", "%Y-%m-%d",
          "%T", "%H:%M:%S",
          "%X", "%H:%M:%S",
          "%R", "%H:%M",
          "%r", "%I:%M:%S %p",
          "%D", "%m/%d/%y",
          "%x", "%m/%d/%y",
          "%c", "%a %b %e %H:%M:%S %Y",
          "%h", "%b");
  private static final Map<String, String> CHARACTERS = Map.of("%%", "%", "%n", "\n", "%t", "\t");
  private static final Pattern OF_DATE = Pattern.compile("%(?:[AaBbCdeGgjmQUuVWwYy]|E4Y)");
  private static final Pattern OF_TIME = Pattern.compile("%(?:[HIklMPpS]|E[0-6*]S)");
  private static final Pattern OF_INSTANT = Pattern.compile("%(?:[sZz]|Ez)");

  private TimeFormats() {}

  /**
   * @param values a date or time of any type, and perhaps a time zone; both may be repeated
   */
  static String format(String format, List<Term> values, UnaryOperator<String> quote) {
    Term value = values.get(0);
    String utc =
        value.type == Scalar.TIME
            ? "('1970-01-01'::DATE + " + value.sql + ")"
            : value.sql + "::TIMESTAMP";
    String zone = values.size() > 1 ? values.get(1).sql : "";
    StringJoiner pieces =
        new StringJoiner(", ", "[", "]").add(Template.apply("if_present", "wall", "''"));
    for (String piece : pieces(format, value.type)) {
      if (piece.equals("%Z") && !zone.isEmpty()) {
        throw Mistake.unsupported("The format element %Z with a time zone");
      }
      pieces.add(isText(piece) ? quote.apply(text(piece)) : element(piece, utc));
    }
    String wall = zone.isEmpty() ? utc : Template.apply("local", utc, zone);
    return Template.bind(Map.of("wall", wall), Template.apply("joined", pieces.toString()));
  }

  private static String element(String element, String utc) {
    return switch (element) {
      case "%Y" -> "year(wall)::VARCHAR";
      case "%G" -> "isoyear(wall)::VARCHAR";
      case "%E4Y" -> "strftime(wall, '%Y')";
      case "%C" -> "printf('%02d', year(wall) // 100)";
      case "%g" -> "printf('%02d', isoyear(wall) % 100)";
      case "%Q" -> "quarter(wall)::VARCHAR";
      case "%e" -> "printf('%2d', day(wall))";
      case "%k" -> "printf('%2d', hour(wall))";
      case "%l" -> "printf('%2d', (hour(wall) + 11) % 12 + 1)";
      case "%P" -> "lower(strftime(wall, '%p'))";
      case "%s" -> Template.apply("since_epoch", utc, "1000000") + "::VARCHAR";
      case "%Z" -> "'UTC'";
      case "%z" -> "replace(" + Template.apply("utc_offset", "wall", utc) + ", ':', '')";
      case "%Ez" -> Template.apply("utc_offset", "wall", utc);
      case "%E*S" -> "rtrim(rtrim(strftime(wall, '%S.%f'), '0'), '.')";
      case "%E0S" -> "strftime(wall, '%S')";
      default ->
          element.startsWith("%E")
              ? "left(strftime(wall, '%S.%f'), 3 + " + element.charAt(2) + ")"
              : "strftime(wall, '" + element + "')";
    };
  }

  /**
   * @param values the text, and perhaps a time zone; both may be repeated
   */
  static String parse(String format, Scalar type, List<Term> values, UnaryOperator<String> quote) {
    return new TimePattern(pieces(format, type)).sql(type, values, quote);
  }

  static boolean isText(String piece) {
    return !piece.startsWith("%") || CHARACTERS.containsKey(piece);
  }

  static String text(String piece) {
    return CHARACTERS.getOrDefault(piece, piece);
  }

  /** Plain text and single elements, each of which the type has. */
  private static List<String> pieces(String format, SqlType type) {
    List<String> pieces = new ArrayList<>();
    for (Matcher found = PIECE.matcher(format); found.find(); ) {
      String piece = found.group();
      if (SHORTHANDS.containsKey(piece)) {
        pieces.addAll(pieces(SHORTHANDS.get(piece), type));
      } else if (isText(piece)
          || (type != Scalar.TIME && OF_DATE.matcher(piece).matches())
          || (type != Scalar.DATE && OF_TIME.matcher(piece).matches())
          || (type == Scalar.TIMESTAMP && OF_INSTANT.matcher(piece).matches())) {
        pieces.add(piece);
      } else {
        throw Mistake.unsupported("The format element " + Refusal.quote(piece) + " for a " + type);
      }
      Limits.require(pieces.size(), Limits.FORMAT_ELEMENTS, "elements in a format");
    }
    return pieces;
  }
}
