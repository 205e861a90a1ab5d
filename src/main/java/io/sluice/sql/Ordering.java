package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Template;
import io.sluice.sql.terms.Term;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes ORDER BY, for a query, an aggregate or a window. */
final class Ordering {
  private Ordering() {}

  /**
   * NaN sorts before all numbers in GoogleSQL and after them in DuckDB, so floats take two keys.
   */
  static String clause(List<Expr.Order> order, List<Term> keys) {
    return write(
        order,
        keys,
        key ->
            key.has(Term.Trait.VOLATILE)
                ? List.of(key.sql)
                : List.of("(NOT isnan(" + key.sql + "))", key.sql));
  }

  /** For places where DuckDB takes no second key. */
  static String oneKeyEach(List<Expr.Order> order, List<Term> keys) {
    return write(order, keys, key -> List.of(key.sql));
  }

  /** A float that fails the query if it is NaN, which {@link #oneKeyEach} would misplace. */
  static Term withoutNaN(Term key) {
    return key.type == SqlType.Scalar.FLOAT64
        ? Term.of(Template.apply("sortable", key.sql), key.type, List.of(key))
        : key;
  }

  private static String write(
      List<Expr.Order> order, List<Term> keys, Function<Term, List<String>> floatKeys) {
    StringJoiner sql = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (int i = 0; i < order.size(); i++) {
      Expr.Order item = order.get(i);
      Term key = keys.get(i);
      if (!Types.isOrdered(key.type)) {
        throw new Mistake(
            item.key().at(), "ORDER BY does not support expressions of type " + key.type);
      }
      String direction =
          (item.descending() ? " DESC" : " ASC")
              + (item.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
      // DuckDB refuses a bare literal as a key.
      List<String> plain = List.of(key.isConstant() ? "coalesce(" + key.sql + ", NULL)" : key.sql);
      for (String text : key.type == SqlType.Scalar.FLOAT64 ? floatKeys.apply(key) : plain) {
        sql.add(text + direction);
      }
    }
    return sql.toString();
  }
}
