package io.sluice.sql;

import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Term;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The aggregates of a SELECT over a {@link SpanSeries}, written so that a row counts as often as
 * its weight says. They are right for every expansion, so that one can be chosen after them.
 */
final class Weights {
  private static final Set<String> BLIND_TO_REPEATS =
      Set.of(
          "MIN",
          "MAX",
          "MIN_BY",
          "MAX_BY",
          "ANY_VALUE",
          "LOGICAL_AND",
          "LOGICAL_OR",
          "APPROX_COUNT_DISTINCT",
          "GROUPING");

  private final String weight;
  private final Predicate<Term> isKey;
  private final Analysis analysis;
  private final Set<String> keyCounts = new HashSet<>();
  private boolean suffice = true;

  Weights(String alias, Predicate<Term> isKey, Analysis analysis) {
    this.weight = alias + ".weight";
    this.isKey = isKey;
    this.analysis = analysis;
  }

  /** The aggregate's SQL, given what it is without weights. */
  String weigh(Expr.Call call, List<Term> arguments, String plain) {
    String name = call.name();
    if (name.equals("COUNT[*]")) {
      return count("true");
    }
    Term value = arguments.get(0);
    if (call.modifiers().distinct() && name.equals("COUNT") && isKeyOrNull(value)) {
      // A blank key stands for as many different ones as its weight.
      return keyCount(
          "(%s + count(DISTINCT nullif(%s, '')))".formatted(count(value.sql + " = ''"), value.sql));
    }
    if (call.modifiers().distinct() || BLIND_TO_REPEATS.contains(name)) {
      return plain;
    }
    if (name.equals("COUNTIF")) {
      return count(value.sql);
    }
    if (name.equals("COUNT")) {
      return isKeyOrNull(value) ? keyCount(count(present(value))) : count(present(value));
    }
    if ((name.equals("SUM") || name.equals("AVG")) && value.type != Scalar.NUMERIC) {
      String wide = value.type == Scalar.INT64 ? "::HUGEINT" : "";
      String sum = "sum((%s)%s * %s)".formatted(value.sql, wide, weight);
      return name.equals("SUM")
          ? sum + "::" + DuckText.typeOf(value.type)
          : "(%s::DOUBLE / nullif(%s, 0))".formatted(sum, count(present(value)));
    }
    suffice = false;
    return plain;
  }

  /** Whether every aggregate so far takes the weights into account, or has no need to. */
  boolean suffice() {
    return suffice;
  }

  /** Whether the term counts keys, and reads nothing else from them. */
  boolean countsKeys(Term term) {
    return keyCounts.contains(term.sql);
  }

  private String keyCount(String sql) {
    keyCounts.add(sql);
    return sql;
  }

  private String count(String condition) {
    return "coalesce(sum(CASE WHEN %s THEN %s END), 0)::BIGINT".formatted(condition, weight);
  }

  private static String present(Term value) {
    return value.sql + " IS NOT NULL";
  }

  /** The key, or an IF or a CASE that picks the key or NULL without looking at it. */
  private boolean isKeyOrNull(Term value) {
    if (!Set.of("IF", "CASE").contains(analysis.operation(value)) || !SpanSeries.isSteady(value)) {
      return isKey.test(value);
    }
    int tests = value.inputs.size() / 2;
    return value.inputs.stream()
            .limit(tests)
            .allMatch(test -> test.findColumn(isKey, part -> false).isEmpty())
        && value.inputs.stream()
            .skip(tests)
            .allMatch(r -> isKey.test(r) || r.sql.equals(Term.nullOf(Scalar.STRING).sql));
  }
}
