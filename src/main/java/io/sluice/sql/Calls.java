package io.sluice.sql;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.terms.ComputedFunctions;
import io.sluice.sql.terms.DatePart;
import io.sluice.sql.terms.FunctionTable;
import io.sluice.sql.terms.Functions;
import io.sluice.sql.terms.Signature;
import io.sluice.sql.terms.Template;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.TimeLiterals;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Translates function calls. */
final class Calls {
  private static final Set<String> VOLATILE = Set.of("RAND", "GENERATE_UUID", "SLEEP_MS");
  // The last three fail on values that BigQuery handles, and SAFE. would turn that into a NULL.
  private static final Set<String> NEVER_SAFE =
      Set.of("IF", "IFNULL", "COALESCE", "NULLIF", "ERROR", "CONTAINS_SUBSTR", "UPPER", "FORMAT");
  private static final Pattern FUNCTION_NAME =
      Pattern.compile("(?!(?:NOT|LIKE|BETWEEN|INTERVAL)$)[A-Z0-9_]+|COUNT\\[\\*]");

  private final Analysis analysis;
  private final ExpressionTranslator expressions;
  private final Aggregates aggregates;

  Calls(Analysis analysis, ExpressionTranslator expressions) {
    this.analysis = analysis;
    this.expressions = expressions;
    this.aggregates = new Aggregates(analysis, expressions);
  }

  /** A name that is no column may be a function such as {@code CURRENT_DATE}. */
  Term withoutParentheses(Expr.Name name) {
    String upper = name.name().toUpperCase(Locale.ROOT);
    if (!upper.startsWith("CURRENT_") || FunctionTable.signatures(upper).isEmpty()) {
      throw new Mistake("Unrecognized name: " + name.name());
    }
    return scalar(upper, List.of(), false);
  }

  Term term(Expr.Call call, Scope scope) {
    String name = call.name();
    List<Signature> signatures = FunctionTable.signatures(name);
    if (signatures.isEmpty() || !FUNCTION_NAME.matcher(name).matches()) {
      throw Mistake.unsupported("The function " + name);
    }
    boolean scalar = !Aggregates.covers(signatures.get(0));
    if (call.safe() && (!scalar || VOLATILE.contains(name) || NEVER_SAFE.contains(name))) {
      throw Mistake.unsupported("SAFE." + name);
    }
    List<Term> arguments = arguments(call, signatures, scope);
    if (!scalar) {
      return aggregates.term(call, arguments, scope);
    }
    if (call.window() != null || !call.modifiers().equals(Expr.Modifiers.NONE)) {
      throw new Mistake(name + " is not an aggregate or analytic function");
    }
    return ReservationIds.after(name, scalar(name, arguments, call.safe()));
  }

  /** Where a date part may follow it, {@code INTERVAL n PART} is passed on with its part. */
  private List<Term> arguments(Expr.Call call, List<Signature> signatures, Scope scope) {
    List<Term> terms = new ArrayList<>();
    for (Expr argument : call.arguments()) {
      terms.add(
          takesPart(signatures, terms.size())
              ? DatePart.term(argument)
              : expressions.term(argument, scope));
      if (argument instanceof Expr.Interval interval
          && terms.size() == call.arguments().size()
          && takesPart(signatures, terms.size())) {
        terms.add(DatePart.term(interval.part()));
      }
    }
    return terms;
  }

  private static boolean takesPart(List<Signature> signatures, int index) {
    return signatures.stream().anyMatch(signature -> signature.takesPartAt(index));
  }

  private Term scalar(String name, List<Term> written, boolean safe) {
    if (name.equals("CONCAT") && !written.isEmpty() && written.get(0).type instanceof Scalar) {
      return Operators.apply("||", written, analysis).fixed();
    }
    Signature.Match match = Functions.resolve(name, written);
    List<Term> arguments = new ArrayList<>(Functions.coerce(match, written));
    if (!safe) {
      return name.equals("NULLIF") ? nullIf(match, arguments) : matched(name, match, arguments);
    }
    if (!arguments.isEmpty() && match.signature().template != null) {
      // DuckDB evaluates a constant condition while it plans, where TRY catches nothing.
      arguments.set(0, arguments.get(0).fixed());
    }
    return Functions.safely(arguments, values -> matched(name, match, values));
  }

  /** It compares completed names, but gives the value as it was. */
  private Term nullIf(Signature.Match match, List<Term> arguments) {
    NameCompletion names = new NameCompletion(arguments, analysis.context.tables());
    if (names.changesNothing()) {
      return matched("NULLIF", match, arguments);
    }
    return Term.let(
        arguments,
        values -> {
          Term same = Comparisons.equal(names.apply(values.get(0)), names.apply(values.get(1)));
          return Functions.call("IF", List.of(same, Term.NULL, values.get(0)));
        });
  }

  private Term matched(String name, Signature.Match match, List<Term> values) {
    Signature signature = match.signature();
    List<Term> arguments = new ArrayList<>(values);
    for (int i = 0; i < arguments.size(); i++) {
      if (signature.takesZoneAt(i)) {
        arguments.set(i, zone(arguments.get(i)));
      }
    }
    if (name.equals("SESSION_USER")) {
      return CallerValues.user(analysis);
    }
    if (signature.template == null) {
      String sql = ComputedFunctions.sql(name, arguments, analysis.parameters::derived);
      return Term.of(sql, match.result(), arguments);
    }
    Term term =
        Functions.apply(match, arguments, signature.has("now") ? Map.of("now", now()) : Map.of());
    if (name.equals("ERROR")) {
      return Term.of(Term.Form.ERROR, term.sql, term.type, arguments);
    }
    analysis.volatileCalls += VOLATILE.contains(name) ? 1 : 0;
    return VOLATILE.contains(name) ? term.with(Term.Trait.VOLATILE) : term;
  }

  private Term zone(Term name) {
    String sql =
        name.isKnown()
            ? analysis.parameters.derived(name, TimeLiterals.zoneName(name.text))
            : Template.apply("zone", name.sql);
    return Term.of(sql, Scalar.STRING, List.of(name));
  }

  private String now() {
    Instant now = analysis.context.now().truncatedTo(ChronoUnit.MICROS);
    return "'" + TimeLiterals.format(LocalDateTime.ofInstant(now, ZoneOffset.UTC)) + "'::TIMESTAMP";
  }
}
