package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A FROM item that is kept as {@link Spans}. Writing out every second of every span is what makes a
 * query slow, so this writes out only what its SELECT could tell from the whole: no second outside
 * the filter, and for an aggregation one row with a weight in place of many that are alike.
 */
final class SpanSeries {
  /**
   * Rows as spans, with columns named as in {@link Rows} but for the period, which is missing.
   *
   * @param period the index of that column, or -1; as is {@code key}
   */
  record Compact(String sql, int period, int key, boolean keyIsShared) {}

  final Weights weights;

  private final Compact compact;
  private final String alias;
  private final List<Term> columns;
  private final TimeFilter time;
  private final List<String> filters = new ArrayList<>();
  private Function<String, String> expansion;

  SpanSeries(Compact compact, String alias, List<Term> columns, Analysis analysis) {
    this.compact = compact;
    this.alias = alias;
    this.columns = columns;
    time = new TimeFilter(term -> isColumn(term, compact.period), analysis);
    weights = new Weights(alias, term -> isColumn(term, compact.key), analysis);
    expansion = spans -> Expansions.each(Expansions.SECOND, spans, periodName());
  }

  /** A table's rows, which exist only in their compact form. */
  static Rows rowsOf(Table table, Spans spans) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    List<Rows.Output> outputs = new ArrayList<>();
    StringJoiner list = new StringJoiner(", ").add(Spans.COLUMNS);
    for (Column column : table.columns()) {
      if (!column.name().equals(spans.period())) {
        list.add(Sources.read(column) + " AS " + Rows.columnName(outputs.size()));
      }
      outputs.add(
          new Rows.Output(column.name(), ReservationIds.mark(Term.column("", column, 0), table)));
    }
    String sql = "SELECT %s FROM %s AS stored".formatted(list, table.relation());
    return new Rows(
        "",
        outputs,
        false,
        new Compact(
            sql, names.indexOf(spans.period()), names.indexOf(spans.key()), spans.keyIsShared()));
  }

  String sql() {
    return "(" + expansion.apply(time.clip(compact.sql, alias, filters)) + ")";
  }

  /** Right on either side of any join, since WHERE also rejects a period that is NULL. */
  void narrow(@Nullable Term where) {
    time.conjuncts(where).forEach(time::add);
  }

  /**
   * Weighs the rows of a SELECT that aggregates this item alone, where that changes no result.
   *
   * @param computed all that the SELECT computes, but for its WHERE and its keys
   * @return what is left of the WHERE
   */
  @Nullable Term aggregate(@Nullable Term where, Grouping grouping, List<Term> computed) {
    List<Term> rest = time.conjuncts(where).stream().filter(term -> !isOfSpan(term)).toList();
    List<Term> terms = Stream.of(rest, grouping.terms, computed).flatMap(List::stream).toList();
    if (!weights.suffice() || !terms.stream().allMatch(SpanSeries::isSteady)) {
      return where;
    }
    boolean bySecond = grouping.isSingleSet() && grouping.terms.stream().anyMatch(time::isPeriod);
    if (!uses(terms, compact.period, time::isImplied)) {
      expansion = spans -> Expansions.each(Expansions.SPAN, spans, periodName());
    } else if (!uses(terms, compact.period, term -> time.isImplied(term) || time.isCoarse(term))) {
      expansion = spans -> Expansions.each(Expansions.MINUTE, spans, periodName());
    } else if (!uses(terms, compact.key, term -> bySecond && weights.countsKeys(term))) {
      expansion = spans -> Expansions.counted(alike(spans, terms), kept(terms), periodName());
    }
    time.conjuncts(where).stream().filter(this::isOfSpan).forEach(term -> filters.add(term.sql));
    return rest.isEmpty() ? null : Comparisons.connect("AND", rest);
  }

  /** The spans of a SELECT that only filters and projects this item, if it leaves them whole. */
  @Nullable Compact project(@Nullable Term where, List<Term> outputs) {
    List<String> conditions = new ArrayList<>();
    for (Term term : time.conjuncts(where)) {
      if (isOfSpan(term)) {
        conditions.add(term.sql);
      } else if (!time.isImplied(term)) {
        return null;
      }
    }
    int period = indexIn(outputs, compact.period);
    StringJoiner list = new StringJoiner(", ").add(Spans.COLUMNS);
    for (int i = 0; i < outputs.size(); i++) {
      if (i != period) {
        if (!isOfSpan(outputs.get(i))) {
          return null;
        }
        list.add(outputs.get(i).sql + " AS " + Rows.columnName(i));
      }
    }
    return new Compact(
        "SELECT %s FROM (%s) AS %s"
            .formatted(list, time.clip(compact.sql, alias, conditions), alias),
        period,
        indexIn(outputs, compact.key),
        compact.keyIsShared);
  }

  /** Blanks the keys that no other owner has, so that their spans can be counted together. */
  private String alike(String spans, List<Term> terms) {
    if (!uses(terms, compact.key, term -> false)) {
      return spans;
    }
    String key = Rows.columnName(compact.key);
    // A key whose hash collides is merely counted the slow way.
    String value =
        compact.keyIsShared
            ? """
            CASE WHEN hash(%1$s) IN (
              SELECT hash(%1$s) FROM (%2$s) GROUP BY ALL HAVING min(owner) < max(owner)
            ) THEN %1$s ELSE '' END\
            """
                .formatted(key, spans)
            : "''";
    return "SELECT * REPLACE (%s AS %s) FROM (%s)".formatted(value, key, spans);
  }

  private List<String> kept(List<Term> terms) {
    return IntStream.range(0, columns.size())
        .filter(i -> i != compact.period && uses(terms, i, term -> false))
        .mapToObj(Rows::columnName)
        .toList();
  }

  /** Whether the term has one value throughout a span, which the span alone decides. */
  private boolean isOfSpan(Term term) {
    return isSteady(term)
        && term.findColumn(c -> time.isPeriod(c) || !c.sql.startsWith(alias + "."), part -> false)
            .isEmpty();
  }

  static boolean isSteady(Term term) {
    return !term.has(Trait.VOLATILE) && !term.has(Trait.SUBQUERY);
  }

  private boolean uses(List<Term> terms, int column, Predicate<Term> except) {
    return terms.stream()
        .anyMatch(term -> term.findColumn(found -> isColumn(found, column), except).isPresent());
  }

  private int indexIn(List<Term> outputs, int column) {
    return IntStream.range(0, outputs.size())
        .filter(i -> isColumn(outputs.get(i), column))
        .findFirst()
        .orElse(-1);
  }

  private boolean isColumn(Term term, int index) {
    return index >= 0 && term.sql.equals(columns.get(index).sql);
  }

  private String periodName() {
    return compact.period < 0 ? "unread" : Rows.columnName(compact.period);
  }
}
