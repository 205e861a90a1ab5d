package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Functions;
import io.sluice.sql.terms.Signature;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Translates aggregate and analytic calls. A template's holes say which modifiers it takes. */
final class Aggregates {
  private static final int MOST_QUANTILES = 100_000;

  private final Analysis analysis;
  private final ExpressionTranslator expressions;
  private final Windows windows;

  Aggregates(Analysis analysis, ExpressionTranslator expressions) {
    this.analysis = analysis;
    this.expressions = expressions;
    this.windows = new Windows(expressions);
  }

  static boolean covers(Signature signature) {
    return signature.has("over") || signature.has("window") || signature.has("grouped");
  }

  Term term(Expr.Call call, List<Term> written, Scope scope) {
    String name = call.name();
    Signature.Match match = Functions.resolve(name, written);
    Signature signature = match.signature();
    Expr.Modifiers modifiers = call.modifiers();
    Expr.Window window = call.window();
    checkModifiers(call, signature);
    List<Term> arguments = new ArrayList<>(Functions.coerce(match, written));
    checkArguments(name, written);
    List<Term> keys =
        expressions.terms(modifiers.order().stream().map(Expr.Order::key).toList(), scope);
    List<Term> inputs = new ArrayList<>(arguments);
    inputs.addAll(keys);
    for (Term input : inputs) {
      if (window == null && input.has(Trait.AGGREGATE)) {
        throw new Mistake("Aggregations of aggregations are not allowed");
      }
      input.withoutAnalytic("the arguments of " + name);
    }

    Map<String, String> holes = new HashMap<>();
    holes.put(
        "order",
        modifiers.distinct()
            ? distinctOrder(call, arguments, keys)
            : Ordering.clause(modifiers.order(), keys));
    holes.put("distinct", modifiers.distinct() ? "DISTINCT " : "");
    Expr limit = modifiers.limit();
    holes.put("limit", limit == null ? "" : "[:" + expressions.count(limit, "LIMIT").sql + "]");
    boolean ignoreNulls =
        Objects.requireNonNullElse(modifiers.ignoreNulls(), signature.has("present"));
    holes.put("nulls", ignoreNulls ? " IGNORE NULLS" : "");
    String filter = ignoreNulls ? " FILTER (WHERE " + arguments.get(0).sql + " IS NOT NULL)" : "";
    holes.put("filter", filter);
    holes.put("present", filter);
    String over = window == null ? "" : windows.over(name, window, scope, inputs);
    Stream.of("over", "window", "grouped").forEach(hole -> holes.put(hole, over));

    String sql = Functions.apply(match, arguments, holes).sql;
    if (window != null) {
      return ReservationIds.carry(Term.of(sql, match.result(), inputs), arguments)
          .with(Trait.ANALYTIC);
    }
    requireOwnRows(name, inputs, scope);
    SpanSeries series = analysis.soleSeries.get(scope.select());
    sql = series == null ? sql : series.weights.weigh(call, arguments, sql);
    Term aggregate = Term.of(Term.Form.AGGREGATE, sql, match.result(), inputs);
    return ReservationIds.carry(aggregate, arguments).with(Trait.AGGREGATE);
  }

  private static void checkModifiers(Expr.Call call, Signature signature) {
    Expr.Modifiers modifiers = call.modifiers();
    boolean analytic = call.window() != null;
    if (!analytic && signature.has("window")) {
      throw new Mistake(
          "Analytic function " + call.name() + " cannot be called without an OVER clause");
    }
    boolean takesNulls =
        signature.has("nulls") || signature.has("filter") || signature.has("present");
    refuse(call, analytic && signature.has("grouped"), "OVER");
    refuse(call, modifiers.distinct() && !signature.has("distinct"), "DISTINCT");
    refuse(call, modifiers.ignoreNulls() != null && !takesNulls, "IGNORE NULLS or RESPECT NULLS");
    refuse(
        call,
        !modifiers.order().isEmpty() && (analytic || !signature.has("order")),
        "ORDER BY in its arguments");
    refuse(
        call,
        modifiers.limit() != null && (analytic || !signature.has("limit")),
        "LIMIT in its arguments");
  }

  private static void refuse(Expr.Call call, boolean misused, String modifier) {
    if (misused) {
      throw Mistake.unsupported(call.name() + " with " + modifier);
    }
  }

  /** DuckDB gives an answer for some arguments that BigQuery refuses. */
  private static void checkArguments(String name, List<Term> arguments) {
    switch (name) {
      case "LAG", "LEAD" -> {
        if (arguments.size() > 1) {
          arguments.get(1).count("The offset of " + name);
        }
      }
      case "NTILE", "NTH_VALUE", "APPROX_QUANTILES" -> {
        long count = arguments.getLast().count(name);
        if (count == 0 || (name.equals("APPROX_QUANTILES") && count > MOST_QUANTILES)) {
          throw new Mistake("The last argument of " + name + " is out of range: " + count);
        }
      }
      case "PERCENTILE_CONT", "PERCENTILE_DISC" -> {
        Term fraction = arguments.get(1);
        if (!fraction.isKnown()
            || !fraction.text.matches("[\\d.eE+-]+")
            || Double.parseDouble(fraction.text) < 0
            || Double.parseDouble(fraction.text) > 1) {
          throw new Mistake(name + " expects a literal or parameter between 0 and 1");
        }
      }
      case "STRING_AGG" -> {
        if (arguments.size() > 1 && !arguments.get(1).isKnown()) {
          throw new Mistake(
              "The delimiter of STRING_AGG must be a literal or parameter, and not NULL");
        }
      }
      default -> {}
    }
  }

  private static String distinctOrder(Expr.Call call, List<Term> arguments, List<Term> keys) {
    Term value = arguments.get(0);
    Types.requireGroupable(value.type, "DISTINCT");
    if (keys.isEmpty()) {
      return "";
    }
    if (keys.stream().anyMatch(key -> !key.sql.equals(value.sql))) {
      throw new Mistake("An aggregate function with DISTINCT can only ORDER BY its argument");
    }
    arguments.set(0, Ordering.withoutNaN(value));
    return Ordering.oneKeyEach(
        call.modifiers().order(), Collections.nCopies(keys.size(), arguments.get(0)));
  }

  /** Standard SQL would aggregate such a call over the outer query's rows; GoogleSQL does not. */
  private static void requireOwnRows(String name, List<Term> inputs, Scope scope) {
    Term all = Term.of("", SqlType.Scalar.BOOL, inputs);
    if (all.findColumn(column -> column.owner == scope.select(), part -> false).isEmpty()
        && all.findColumn(column -> true, part -> false).isPresent()) {
      throw Mistake.unsupported(name + " over only the columns of an outer query");
    }
  }
}
