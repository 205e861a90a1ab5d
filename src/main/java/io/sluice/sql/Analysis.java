package io.sluice.sql;

import java.util.function.Supplier;

/** What the parts of one translation share: its inputs, its generated names and its budget. */
final class Analysis {
  final QueryContext context;
  final Parameters parameters;

  private int numbers;
  private int relations;
  private int depth;
  private long work;

  Analysis(QueryContext context) {
    this.context = context;
    this.parameters = new Parameters(context.parameters());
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
  Term descend(Supplier<Term> translation) {
    Limits.require(++depth, Limits.EXPRESSION_HEIGHT, "operations, each on the result of the last");
    Term term = charge(translation.get());
    depth--;
    return term;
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
