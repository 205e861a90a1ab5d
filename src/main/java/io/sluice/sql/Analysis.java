package io.sluice.sql;

import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.terms.Term;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What the parts of one translation share: its inputs, its generated names and its budget. */
final class Analysis {
  final QueryContext context;
  final BoundParameters parameters;

  /** By the number of a SELECT, the series that is all of its FROM. */
  final Map<Integer, SpanSeries> soleSeries = new HashMap<>();

  final Map<String, TempFunction> functions = new HashMap<>();
  int volatileCalls;

  private final Map<Term, Expr> origins = new HashMap<>();

  private int numbers;
  private int relations;
  private int depth;
  private long work;

  Analysis(QueryContext context) {
    this.context = context;
    this.parameters = new BoundParameters(context.parameters());
  }

  int nextNumber() {
    return ++numbers;
  }

  String nextAlias() {
    return "t" + nextNumber();
  }

  void countRelation() {
    Limits.require(++relations, Limits.RELATIONS, "SELECTs and FROM items");
  }

  /** Bounds the analyser's own recursion, before there is a term whose height is known. */
  Term descend(Expr origin, Supplier<Term> translation) {
    Limits.requireLow(++depth);
    Term term = charge(translation.get());
    depth--;
    origins.putIfAbsent(term, origin);
    return term;
  }

  /** The operator or function that a term applies to its inputs; empty for any other term. */
  String operation(Term term) {
    Expr origin = origins.get(term);
    if (origin instanceof Expr.Operator operator) {
      return operator.symbol();
    }
    if (origin instanceof Expr.Case conditional && conditional.subject() == null) {
      return "CASE";
    }
    return origin instanceof Expr.Call call && !call.safe() ? call.name() : "";
  }

  Term charge(Term term) {
    charge(term.sql);
    return term;
  }

  String charge(String sql) {
    work += sql.length();
    Limits.requireShort(sql.length());
    Limits.require(work, Limits.WORK, "characters of SQL written while translating");
    return sql;
  }
}
