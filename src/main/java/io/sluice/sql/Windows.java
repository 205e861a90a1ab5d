package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.Term;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Translates OVER clauses. */
final class Windows {
  private static final Set<String> NEED_ORDER =
      Set.of(
          "RANK",
          "DENSE_RANK",
          "PERCENT_RANK",
          "CUME_DIST",
          "NTILE",
          "LAG",
          "LEAD",
          "FIRST_VALUE",
          "LAST_VALUE",
          "NTH_VALUE");
  private static final Set<String> TAKE_NO_FRAME =
      Set.of(
          "ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE", "LAG", "LEAD");

  private final ExpressionTranslator expressions;

  Windows(ExpressionTranslator expressions) {
    this.expressions = expressions;
  }

  /** Adds the window's keys to {@code inputs}. */
  String over(String function, Expr.Window written, Scope scope, List<Term> inputs) {
    Expr.Window window = written.inherit(scope.windows());
    Expr.Frame frame = window.frame();
    if (NEED_ORDER.contains(function) && window.order().isEmpty()) {
      throw new Mistake("Window ORDER BY is required for analytic function " + function);
    }
    boolean whole = function.startsWith("PERCENTILE_");
    if ((whole && !window.order().isEmpty())
        || (frame != null && (whole || TAKE_NO_FRAME.contains(function)))) {
      throw new Mistake(
          "This window's ORDER BY or frame is not allowed for analytic function " + function);
    }
    // A window's own keys cannot use a window, so a named one never refers to itself.
    Scope plain = scope.inSelect(scope.select(), Map.of());
    List<Term> partition = expressions.terms(window.partition(), plain);
    List<Term> keys =
        expressions.terms(window.order().stream().map(Expr.Order::key).toList(), plain);
    partition.forEach(key -> Types.requireGroupable(key.type, "PARTITION BY"));
    Stream.concat(partition.stream(), keys.stream())
        .forEach(key -> inputs.add(key.withoutAnalytic("a window")));

    boolean byValue =
        frame != null
            && frame.range()
            && (frame.start().distance() != null || frame.end().distance() != null);
    if (byValue
        && (keys.size() != 1
            || !Set.<SqlType>of(Scalar.INT64, Scalar.FLOAT64, Scalar.NUMERIC)
                .contains(keys.get(0).type))) {
      throw new Mistake("A RANGE window with an offset needs exactly one numeric ORDER BY key");
    }
    return " OVER ("
        + (partition.isEmpty() ? "" : "PARTITION BY " + Term.join(", ", partition))
        + (byValue
            ? Ordering.oneKeyEach(window.order(), List.of(Ordering.withoutNaN(keys.get(0))))
            : Ordering.clause(window.order(), keys))
        + (frame == null ? "" : frame(frame, byValue ? keys.get(0).type : Scalar.INT64))
        + ")";
  }

  private String frame(Expr.Frame frame, SqlType unit) {
    Expr.Bound start = frame.start();
    Expr.Bound end = frame.end();
    if (start.side().compareTo(end.side()) > 0
        || (start.side() == Expr.Side.FOLLOWING && start.distance() == null)
        || (end.side() == Expr.Side.PRECEDING && end.distance() == null)) {
      throw new Mistake("The window frame starts after its end");
    }
    return (frame.range() ? " RANGE" : " ROWS")
        + " BETWEEN "
        + bound(start, unit)
        + " AND "
        + bound(end, unit);
  }

  private String bound(Expr.Bound bound, SqlType unit) {
    Expr distance = bound.distance();
    if (distance == null) {
      return bound.side() == Expr.Side.CURRENT_ROW ? "CURRENT ROW" : "UNBOUNDED " + bound.side();
    }
    Term amount = expressions.term(distance, Scope.ROOT);
    if (!amount.isKnown() || amount.text.startsWith("-")) {
      throw new Mistake(
          distance.at(), "A window's offset must be a non-negative literal or parameter");
    }
    return Coercions.coerce(amount, unit).sql + " " + bound.side();
  }
}
