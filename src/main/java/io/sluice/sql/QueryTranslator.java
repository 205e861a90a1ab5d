package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Translates queries: WITH and set operations here, each SELECT in {@link Selection}. */
final class QueryTranslator {
  final Analysis analysis;
  final ExpressionTranslator expressions;

  QueryTranslator(Analysis analysis) {
    this.analysis = analysis;
    this.expressions = new ExpressionTranslator(analysis, this);
  }

  Rows query(Query query, Scope scope) {
    try {
      analysis.countRelation();
      Rows rows =
          switch (query) {
            case Query.Select select -> new Selection(this, select, scope).rows();
            case Query.With with -> with(with, scope);
            case Query.Ordered ordered -> ordered(ordered, scope);
            case Query.SetOperation operation -> setOperation(operation, scope);
          };
      analysis.charge(rows.sql());
      return rows;
    } catch (Mistake mistake) {
      throw mistake.orAt(query.at());
    }
  }

  private Rows with(Query.With with, Scope outer) {
    Scope scope = outer;
    Set<String> names = new HashSet<>();
    StringJoiner sql = new StringJoiner(", ", "WITH ", " ");
    for (Query.Definition definition : with.definitions()) {
      if (!names.add(Identifiers.key(definition.name()))) {
        throw new Mistake(
            definition.at(), "Duplicate alias " + definition.name() + " for WITH subquery");
      }
      Rows rows = query(definition.query(), scope);
      // The space keeps it from hiding a name in a table's relation.
      String relation = DuckText.name("with " + analysis.nextNumber());
      sql.add(relation + " AS (" + rows.sql() + ")");
      scope = scope.withDefinition(definition.name(), rows, relation);
    }
    Rows body = query(with.body(), scope);
    String text = body.sql().startsWith("WITH") ? "SELECT * FROM (" + body.sql() + ")" : body.sql();
    return new Rows(sql + text, body.columns(), body.valueTable());
  }

  private Rows ordered(Query.Ordered query, Scope outer) {
    Rows body = query(query.body(), outer);
    Scope scope = outer.inSelect(analysis.nextNumber(), Map.of());
    String alias = analysis.nextAlias();
    List<Term> columns = body.references(alias, scope.select());
    scope = scope.with(Namespace.of(Sources.range(body, columns, ""), null));
    List<Rows.Output> outputs = columns.stream().map(c -> new Rows.Output(c.text, c)).toList();
    List<Term> keys = new ArrayList<>();
    for (Expr.Order order : query.tail().order()) {
      int index = Selection.outputIndex(order.key(), outputs, "ORDER BY");
      keys.add(
          index >= 0
              ? columns.get(index)
              : expressions.perRow(order.key(), scope, "this ORDER BY"));
    }
    String sql =
        body.select(columns, alias)
            + Ordering.clause(query.tail().order(), keys)
            + limit(query.tail());
    return new Rows(sql, outputs, body.valueTable());
  }

  String limit(Query.Tail tail) {
    return count(" LIMIT ", tail.limit()) + count(" OFFSET ", tail.offset());
  }

  private String count(String keyword, @Nullable Expr count) {
    return count == null ? "" : keyword + expressions.count(count, keyword.strip()).sql;
  }

  private Rows setOperation(Query.SetOperation operation, Scope scope) {
    String operator = operation.operator();
    List<Rows> operands = new ArrayList<>();
    for (Query operand : operation.operands()) {
      Rows rows = query(operand, scope);
      operands.add(rows);
      if (rows.columns().size() != operands.get(0).columns().size()) {
        throw new Mistake(
            operand.at(), "QueryTranslator in " + operator + " have mismatched column count");
      }
    }
    List<Rows.Output> outputs = new ArrayList<>();
    for (Rows.Output first : operands.get(0).columns()) {
      int index = outputs.size();
      List<Term> terms = operands.stream().map(rows -> flexible(rows, index)).toList();
      SqlType type =
          Coercions.requireSupertype(
              terms, "The values of column " + (index + 1) + " in " + operator);
      if (!operator.equals("UNION ALL")) {
        Types.requireGroupable(type, operator);
      }
      List<Term> written = operands.stream().map(rows -> rows.columns().get(index).term()).toList();
      outputs.add(new Rows.Output(first.name(), ReservationIds.carry(Term.nullOf(type), written)));
    }
    List<String> parts = operands.stream().map(rows -> "(" + conform(rows, outputs) + ")").toList();
    String keyword = " " + operator.replace(" DISTINCT", "") + " ";
    return new Rows(String.join(keyword, parts), outputs, operands.get(0).valueTable());
  }

  /** A constant can still change its type; anything else is only a value of the type it has. */
  private static Term flexible(Rows rows, int index) {
    Term term = rows.columns().get(index).term();
    return term.isConstant() ? term : Term.nullOf(term.type);
  }

  private String conform(Rows rows, List<Rows.Output> outputs) {
    return rows.project(
        analysis.nextAlias(),
        references -> {
          List<Term> values = new ArrayList<>();
          for (Term reference : references) {
            Term written = rows.columns().get(values.size()).term();
            SqlType type = outputs.get(values.size()).term().type;
            boolean reread = written.isConstant() && !written.type.equals(type);
            values.add(analysis.charge(Coercions.coerce(reread ? written : reference, type)));
          }
          return values;
        });
  }
}
