package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.Rows.Output;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.Literals;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates one SELECT. Sort keys become extra columns of an inner SELECT, and an outer one sorts
 * by them, so that DuckDB's own rules for aliases never apply.
 */
final class Selection {
  private final QueryTranslator queries;
  private final Query.Select select;
  private final Scope scope;
  private final Sources sources;
  private final Sources.@Nullable Source source;
  private final List<Output> outputs;
  private final Scope withAliases;

  /** The outputs, and then the sort keys that are not among them. */
  private final List<Term> columns = new ArrayList<>();

  Selection(QueryTranslator queries, Query.Select select, Scope outer) {
    this.queries = queries;
    this.select = select;
    Scope own = outer.inSelect(queries.analysis.nextNumber(), select.windows());
    Query.From from = select.from();
    sources = new Sources(queries, own);
    source = from == null ? null : sources.source(from, Namespace.EMPTY);
    if (!sources.series.isEmpty() && !(from instanceof Query.Joins)) {
      queries.analysis.soleSeries.put(own.select(), sources.series.get(0));
    }
    scope = source == null ? own : own.with(source.names());
    outputs =
        new SelectList(queries, scope, source == null ? null : source.names())
            .outputs(select.items());
    withAliases = scope.withAliases(outputs);
    outputs.forEach(output -> columns.add(output.term()));
  }

  /** The output that a key names by its position or its bare name, or -1. */
  static int outputIndex(Expr key, List<Output> outputs, String clause) {
    if (key instanceof Expr.Literal literal && literal.type() == SqlType.Scalar.INT64) {
      long position = Literals.integer(literal.text());
      if (position < 1 || position > outputs.size()) {
        throw new Mistake(key.at(), clause + " column number " + position + " is out of range");
      }
      return (int) position - 1;
    }
    int found = -1;
    for (int i = 0; key instanceof Expr.Name name && i < outputs.size(); i++) {
      if (outputs.get(i).name().equalsIgnoreCase(name.name())) {
        if (found >= 0 && !outputs.get(found).term().sql.equals(outputs.get(i).term().sql)) {
          throw new Mistake(key.at(), "Column name " + name.name() + " is ambiguous");
        }
        found = i;
      }
    }
    return found;
  }

  Rows rows() {
    Term where = condition(select.where(), scope, term -> term.perRow("WHERE clause"));
    Grouping grouping = new Grouping(queries.expressions, select.groupBy(), outputs, scope);
    Term having =
        condition(select.having(), withAliases, term -> term.withoutAnalytic("HAVING clause"));
    Term qualify = condition(select.qualify(), withAliases, term -> term);
    List<Integer> sortColumns =
        select.tail().order().stream().map(o -> sortColumn(o.key())).toList();

    List<Term> afterGrouping = new ArrayList<>(columns);
    Stream.of(having, qualify).filter(Objects::nonNull).forEach(afterGrouping::add);
    grouping.check(afterGrouping, having != null);
    if (qualify != null && afterGrouping.stream().noneMatch(term -> term.has(Trait.ANALYTIC))) {
      throw new Mistake("QUALIFY clause requires an analytic function");
    }
    sources.series.forEach(each -> each.narrow(where));
    SpanSeries series = queries.analysis.soleSeries.get(scope.select());
    boolean aggregates = grouping.aggregates(afterGrouping);
    Term filter =
        series != null && aggregates ? series.aggregate(where, grouping, afterGrouping) : where;
    String sql =
        "SELECT "
            + distinct()
            + Rows.selectList(columns)
            + (source == null ? "" : " FROM " + source.sql().get())
            + clause(" WHERE ", filter)
            + grouping.clause()
            + clause(" HAVING ", having)
            + clause(" QUALIFY ", qualify);
    Rows rows = finish(sql, sortColumns);
    return series == null || aggregates || !keepsEachRow(afterGrouping)
        ? rows
        : new Rows(rows.sql(), outputs, false, series.project(where, columns));
  }

  /** Whether each row that passes the WHERE gives one row, whatever the others hold. */
  private boolean keepsEachRow(List<Term> computed) {
    return !select.distinct()
        && select.shape() == Query.Shape.COLUMNS
        && select.tail().equals(Query.Tail.NONE)
        && computed.stream().noneMatch(term -> term.has(Trait.ANALYTIC));
  }

  private @Nullable Term condition(@Nullable Expr expr, Scope names, UnaryOperator<Term> check) {
    return expr == null
        ? null
        : Mistake.locating(
            expr.at(), () -> check.apply(queries.expressions.condition(expr, names)));
  }

  private static String clause(String keyword, @Nullable Term condition) {
    return condition == null ? "" : keyword + condition.sql;
  }

  private int sortColumn(Expr key) {
    int index = outputIndex(key, outputs, "ORDER BY");
    if (index >= 0) {
      return index;
    }
    columns.add(queries.expressions.term(key, withAliases));
    return columns.size() - 1;
  }

  private String distinct() {
    if (!select.distinct()) {
      return "";
    }
    outputs.forEach(output -> Types.requireGroupable(output.term().type, "SELECT DISTINCT"));
    if (columns.size() == outputs.size()) {
      return "DISTINCT ";
    }
    Set<String> visible =
        outputs.stream().map(output -> output.term().sql).collect(Collectors.toSet());
    for (Term key : columns.subList(outputs.size(), columns.size())) {
      if (key.findColumn(c -> c.owner == scope.select(), part -> visible.contains(part.sql))
          .isPresent()) {
        throw new Mistake(
            "ORDER BY references a column which is not visible after SELECT DISTINCT");
      }
    }
    return IntStream.rangeClosed(1, outputs.size())
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(", ", "DISTINCT ON (", ") "));
  }

  private Rows finish(String inner, List<Integer> sortColumns) {
    Query.Shape shape = select.shape();
    if (shape == Query.Shape.VALUE && outputs.size() != 1) {
      throw new Mistake("SELECT AS VALUE query must have exactly one column");
    }
    String limit = queries.limit(select.tail());
    if (sortColumns.isEmpty() && shape != Query.Shape.STRUCT) {
      return new Rows(inner + limit, outputs, shape == Query.Shape.VALUE);
    }
    String alias = queries.analysis.nextAlias();
    Rows unsorted =
        new Rows(inner, columns.stream().map(term -> new Output("", term)).toList(), false);
    List<Term> all = unsorted.references(alias, 0);
    List<Term> shown = all.subList(0, outputs.size());
    List<Output> result = outputs;
    if (shape == Query.Shape.STRUCT) {
      shown = List.of(Composites.struct(outputs.stream().map(Output::name).toList(), shown));
      result = List.of(new Output("", shown.get(0)));
    }
    String order =
        Ordering.clause(select.tail().order(), sortColumns.stream().map(all::get).toList());
    String sql = unsorted.select(shown, alias) + order + limit;
    return new Rows(sql, result, shape != Query.Shape.COLUMNS);
  }
}
