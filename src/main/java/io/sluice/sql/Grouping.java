package io.sluice.sql;

import io.sluice.sql.Rows.Output;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Term;
import io.sluice.sql.terms.Term.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One SELECT's GROUP BY, and the check that all it computes is grouped or aggregated. */
final class Grouping {
  private static final int MOST_CUBE_KEYS = 12;

  /** The keys. */
  final List<Term> terms = new ArrayList<>();

  private final ExpressionTranslator expressions;
  private final List<Output> outputs;
  private final Scope scope;
  private final Set<String> keys = new HashSet<>();
  private final Map<String, Integer> outputOfKey = new HashMap<>();
  private final String clause;
  private final boolean singleSet;

  Grouping(
      ExpressionTranslator expressions,
      Query.@Nullable GroupBy groupBy,
      List<Output> outputs,
      Scope scope) {
    this.expressions = expressions;
    this.outputs = outputs;
    this.scope = scope;
    this.singleSet =
        groupBy == null
            || groupBy.kind() == Query.GroupKind.PLAIN
            || groupBy.kind() == Query.GroupKind.ALL;
    this.clause = groupBy == null ? "" : write(groupBy);
  }

  String clause() {
    return clause;
  }

  /** Whether every group has every key, which ROLLUP and its kin do not. */
  boolean isSingleSet() {
    return singleSet;
  }

  boolean aggregates(List<Term> computed) {
    return !clause.isEmpty() || computed.stream().anyMatch(term -> term.has(Trait.AGGREGATE));
  }

  void check(List<Term> computed, boolean hasHaving) {
    if (!aggregates(computed)) {
      if (hasHaving) {
        throw new Mistake("The HAVING clause requires GROUP BY or aggregation to be present");
      }
      return;
    }
    for (Term term : computed) {
      Optional<Term> loose = term.findColumn(this::isOwn, this::isOnePerGroup);
      if (loose.isPresent()) {
        throw new Mistake(
            "The query references column "
                + loose.get().text
                + " which is neither grouped nor aggregated");
      }
    }
  }

  private boolean isOnePerGroup(Term part) {
    boolean aggregate = part.form == Term.Form.AGGREGATE;
    if (aggregate && part.sql.startsWith("grouping(") && !keys.contains(part.inputs.get(0).sql)) {
      throw new Mistake("The argument of GROUPING must be a key of the GROUP BY");
    }
    return aggregate || keys.contains(part.sql);
  }

  private boolean isOwn(Term column) {
    return column.owner == scope.select();
  }

  private String write(Query.GroupBy groupBy) {
    StringJoiner sets = new StringJoiner(", ");
    for (List<Expr> set : groupBy.sets()) {
      String list =
          set.stream()
              .map(key -> Mistake.locating(key.at(), () -> key(key)))
              .collect(Collectors.joining(", "));
      sets.add(groupBy.kind() == Query.GroupKind.PLAIN && !set.isEmpty() ? list : "(" + list + ")");
    }
    return " GROUP BY "
        + switch (groupBy.kind()) {
          case PLAIN -> sets;
          case ALL -> inferred();
          case ROLLUP -> "ROLLUP (" + sets + ")";
          case GROUPING_SETS -> "GROUPING SETS (" + sets + ")";
          case CUBE -> {
            Limits.require(groupBy.sets().size(), MOST_CUBE_KEYS, "keys in a CUBE");
            yield "CUBE (" + sets + ")";
          }
        };
  }

  private String inferred() {
    StringJoiner list = new StringJoiner(", ").setEmptyValue("()");
    for (int i = 0; i < outputs.size(); i++) {
      Term term = outputs.get(i).term();
      if (!term.has(Trait.AGGREGATE)
          && !term.has(Trait.ANALYTIC)
          && term.findColumn(this::isOwn, part -> false).isPresent()) {
        list.add(output(i));
      }
    }
    return list.toString();
  }

  private String key(Expr key) {
    int index = Selection.outputIndex(key, outputs, "GROUP BY");
    if (index >= 0) {
      return output(index);
    }
    if (key instanceof Expr.Literal || key instanceof Expr.Null) {
      throw new Mistake("Cannot GROUP BY literal values");
    }
    return add(expressions.term(key, scope)).sql;
  }

  private String output(int index) {
    Term key = add(outputs.get(index).term());
    if (!singleSet && outputOfKey.computeIfAbsent(key.sql, sql -> index) != index) {
      throw Mistake.unsupported("One expression as two keys of ROLLUP, CUBE or GROUPING SETS");
    }
    return Integer.toString(index + 1);
  }

  private Term add(Term key) {
    Types.requireGroupable(key.perRow("GROUP BY").type, "GROUP BY");
    // In a total's row DuckDB would make every equal constant of the query NULL too.
    if (!singleSet && key.findColumn(this::isOwn, part -> false).isEmpty()) {
      throw Mistake.unsupported("A constant key of ROLLUP, CUBE or GROUPING SETS");
    }
    keys.add(key.sql);
    terms.add(key);
    return key;
  }
}
