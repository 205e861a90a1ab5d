package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A translated query. In its SQL the columns are {@code c1}, {@code c2} and so on.
 *
 * @param valueTable its one column is the row itself, as after {@code SELECT AS STRUCT}
 * @param compact the same rows as spans, if they can be had so
 */
record Rows(
    String sql, List<Output> columns, boolean valueTable, SpanSeries.@Nullable Compact compact) {
  Rows(String sql, List<Output> columns, boolean valueTable) {
    this(sql, columns, valueTable, null);
  }

  /** The name is empty if the column has none. */
  record Output(String name, Term term) {}

  static String columnName(int index) {
    return "c" + (index + 1);
  }

  static String selectList(List<Term> terms) {
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < terms.size(); i++) {
      Limits.requireShort(list.add(terms.get(i).sql + " AS " + columnName(i)).length());
    }
    return list.toString();
  }

  /** The columns as seen from a query that has these rows in its FROM. */
  List<Term> references(String alias, int owner) {
    List<Term> references = new ArrayList<>();
    for (Output output : columns) {
      Column column = new Column(output.name, output.term.type);
      Term reference = Term.column(alias + "." + columnName(references.size()), column, owner);
      references.add(ReservationIds.carry(reference, List.of(output.term)));
    }
    return references;
  }

  /** SQL that computes other columns from these. Rows keep their order. */
  String project(String alias, UnaryOperator<List<Term>> projection) {
    List<Term> references = references(alias, 0);
    List<Term> projected = projection.apply(references);
    return projected.equals(references) ? sql : select(projected, alias);
  }

  /** A SELECT of terms that were built on {@link #references} with this alias. */
  String select(List<Term> terms, String alias) {
    return "SELECT " + selectList(terms) + " FROM (" + sql + ") AS " + alias;
  }
}
