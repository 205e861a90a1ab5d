package io.sluice.sql.terms;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * Parses by a format, as a regular expression with a group for each field. DuckDB's {@code
 * strptime} has other defaults and takes text, such as "epoch", that BigQuery refuses.
 */
final class TimePattern {
  private static final String MONTHS =
      "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
  private static final String WEEKDAYS =
      "(?i:sun(?:day)?|mon(?:day)?|tue(?:sday)?|wed(?:nesday)?|thu(?:rsday)?|fri(?:day)?|sat(?:urday)?)";

  private final StringBuilder regexp = new StringBuilder("^\\s*");
  // Each field's SQL, in terms of the match's groups.
  private final Map<String, String> fields = new HashMap<>();
  private final StringJoiner groups = new StringJoiner(", ", "[", "]");
  private int count;
  private boolean beforeNumber;

  TimePattern(List<String> pieces) {
    capture("");
    for (int i = 0; i < pieces.size(); i++) {
      String piece = pieces.get(i);
      beforeNumber = i + 1 < pieces.size() && pieces.get(i + 1).matches("%[YymdeHkIlMSE].*");
      if (TimeFormats.isText(piece)) {
        TimeFormats.text(piece)
            .codePoints()
            .forEach(c ->
                regexp.append(
                    Character.isWhitespace(c) ? "\\s*" : "\\x{" + Integer.toHexString(c) + "}"));
      } else {
        element(piece);
      }
    }
  }

  private void element(String element) {
    switch (element) {
      case "%Y" -> number("year", "\\d{1,4}", "%s");
      case "%E4Y" -> number("year", "\\d{4}", "%s");
      case "%y" -> number("year", "\\d\\d?", "((%s + 31) %% 100 + 1969)");
      case "%m" -> number("month", "\\d\\d?", "%s");
      case "%d", "%e" -> number("day", " ?\\d\\d?", "%s");
      case "%H", "%k" -> number("hour", " ?\\d\\d?", "%s");
      case "%I", "%l" -> number("hour", " ?(?:1[0-2]|0?[1-9])", "(%s %% 12 + afternoon)");
      case "%M" -> number("minute", "\\d\\d?", "%s");
      case "%S", "%E0S" -> set("second", capture("\\d\\d?"));
      case "%E*S" -> set("second", capture("\\d\\d?(?:\\.\\d+)?"));
      case "%E1S", "%E2S", "%E3S", "%E4S", "%E5S", "%E6S" ->
          set("second", capture("\\d\\d?(?:\\.\\d{1," + element.charAt(2) + "})?"));
      case "%b", "%B" -> set("month", Template.apply("month_number", capture(MONTHS)));
      case "%a", "%A" -> regexp.append(WEEKDAYS);
      case "%p" ->
          set(
              "afternoon",
              "CASE WHEN lower(" + capture("(?i:am|pm)") + ") = 'pm' THEN 12 ELSE 0 END");
      case "%s" -> set("epoch", "TRY_CAST(" + capture("-?\\d+") + " AS BIGINT)");
      case "%z", "%Ez" ->
          set("zone", Template.apply("zone", capture("[Zz]|[+-]\\d\\d(?::?\\d\\d)?")));
      case "%Z" -> set("zone", Template.apply("zone", capture("\\S+")));
      default -> throw Mistake.unsupported("Parsing with the format element " + element);
    }
  }

  private void number(String field, String pattern, String form) {
    // A field takes all the digits that it can, and never gives one back to the next.
    String digits =
        beforeNumber
            ? pattern.replace("d?", "d").replace("0?", "0").replace("{1,4}", "{4}")
            : pattern;
    set(field, form.formatted("TRY_CAST(" + capture(digits) + " AS BIGINT)"));
  }

  private void set(String field, String sql) {
    if (fields.put(field, sql) != null) {
      throw Mistake.unsupported("A format that gives the " + field + " twice");
    }
  }

  private String capture(String pattern) {
    // The first group is the whole text, and is empty unless all of it matches.
    regexp.append(count == 0 ? "(" : "(" + pattern + ")");
    groups.add("'g" + count + "'");
    return "struct_extract_at(found, " + ++count + ")";
  }

  String sql(Scalar type, List<Term> values, UnaryOperator<String> quote) {
    String text = values.get(0).sql;
    String value =
        Template.apply(
            "civil",
            field("year", "1970"),
            field("month", "1"),
            field("day", "1"),
            field("hour", "0").replace("afternoon", field("afternoon", "0")),
            field("minute", "0"),
            field("second", "'0'"));
    String zone = field("zone", values.size() > 1 ? values.get(1).sql : "");
    if (fields.containsKey("epoch")) {
      value = Template.apply("from_epoch", field("epoch", ""), "1000000");
    } else if (!zone.isEmpty()) {
      value = Template.apply("utc", value, zone);
    }
    String match =
        "regexp_extract(" + text + ", " + quote.apply(regexp + ")\\s*$") + ", " + groups + ")";
    String parsed =
        Template.bind(
            Map.of("found", match),
            "CASE WHEN struct_extract_at(found, 1) <> '' THEN " + value + " END");
    String present =
        values.size() > 1 ? Template.apply("if_present", values.get(1).sql, text) : text;
    return Template.apply("converted", parsed, present, DuckText.string(type.toString()))
        + "::"
        + DuckText.typeOf(type);
  }

  private String field(String name, String otherwise) {
    return fields.getOrDefault(name, otherwise);
  }
}
