package io.sluice.sql.terms;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The functions whose SQL depends on a type, or on an argument that must be constant. */
public final class ComputedFunctions {
  // Escapes and classes hide parentheses; a group captures unless "(?" opens it without a name.
  private static final Pattern REGEXP_PIECE =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?]?(?:\\[:\\w++:]|\\\\.|[^]])*+]?|(\\((?!\\?)|\\(\\?P?<)",
          Pattern.DOTALL);

  private ComputedFunctions() {}

  /**
   * The SQL of a call whose arguments have their types already.
   *
   * @param derived gives the SQL for a text that was worked out from a constant
   */
  public static String sql(
      String name, List<Term> arguments, BiFunction<Term, String, String> derived) {
    if (name.equals("TO_JSON_STRING")) {
      return JsonText.sql(arguments.get(0));
    }
    if (name.equals("CONTAINS_SUBSTR")) {
      Term sought = known(arguments.get(1), name, "search value");
      return Template.apply("contains_folded", arguments.get(0).sql, sought.sql);
    }
    boolean regexp = name.startsWith("REGEXP_");
    Term constant = known(arguments.get(regexp ? 1 : 0), name, regexp ? "pattern" : "format");
    UnaryOperator<String> quote = text -> derived.apply(constant, text);
    if (regexp) {
      String helper = name.equals("REGEXP_EXTRACT_ALL") ? "extract_all" : "extract";
      return Template.apply(
          helper,
          arguments.get(0).sql,
          constant.sql,
          group(constant.text),
          arguments.size() > 2 ? arguments.get(2).sql : "1",
          arguments.size() > 3 ? arguments.get(3).sql : "1");
    }
    List<Term> rest = arguments.subList(1, arguments.size());
    if (name.equals("FORMAT")) {
      return Printf.sql(constant.text, rest, quote);
    }
    if (name.startsWith("PARSE_")) {
      Scalar type = Scalar.valueOf(name.substring("PARSE_".length()));
      return Term.let(
              rest,
              values ->
                  Term.of(TimeFormats.parse(constant.text, type, values, quote), type, List.of()))
          .sql;
    }
    return Term.let(
            rest,
            values ->
                Term.of(TimeFormats.format(constant.text, values, quote), Scalar.STRING, List.of()))
        .sql;
  }

  private static Term known(Term argument, String function, String role) {
    if (!argument.isKnown()) {
      throw Mistake.unsupported(
          function + " with a " + role + " that is NULL or not a literal or parameter");
    }
    return argument;
  }

  /** The group to extract: the pattern's only one, or else the whole match. */
  private static String group(String pattern) {
    long groups =
        REGEXP_PIECE.matcher(pattern).results().filter(piece -> piece.group(1) != null).count();
    if (groups > 1) {
      throw new Mistake(
          "Regular expressions passed into extraction functions must not have more than 1 capturing group");
    }
    return Long.toString(groups);
  }
}
