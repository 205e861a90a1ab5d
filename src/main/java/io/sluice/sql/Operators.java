package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.terms.Casts;
import io.sluice.sql.terms.Functions;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The operators that take more than a look-up in the function table. */
final class Operators {
  private static final int LONGEST_NESTED_RUN = 32;
  private static final Set<String> EQUALITIES = Set.of("=", "IN", "IN UNNEST", "IS DISTINCT FROM");

  private Operators() {}

  static Term apply(String symbol, List<Term> written, Analysis analysis) {
    List<Term> operands =
        EQUALITIES.contains(symbol)
            ? NameCompletion.complete(written, analysis.context.tables())
            : written;
    Term first = operands.get(0);
    List<Term> rest = operands.subList(1, operands.size());
    return switch (symbol) {
      case "AND", "OR" -> Comparisons.connect(symbol, operands);
      case "=" -> Comparisons.equal(first, rest.get(0));
      case "IN" -> Comparisons.in(first, rest);
      case "IN UNNEST" -> Comparisons.inArray(first, rest.get(0));
      case "BETWEEN" -> Functions.call(symbol, operands);
      case "||" -> run(symbol, concatenable(operands), analysis);
      default ->
          rest.isEmpty() ? Functions.call(symbol, operands) : run(symbol, operands, analysis);
    };
  }

  /** BigQuery joins any scalars as text. */
  private static List<Term> concatenable(List<Term> operands) {
    boolean text =
        operands.stream().allMatch(o -> o.type instanceof Scalar && o.type != Scalar.BYTES);
    return text
        ? operands.stream()
            .map(o -> o.type == Scalar.STRING ? o : Casts.cast(o, Scalar.STRING, false))
            .toList()
        : operands;
  }

  /** Applies an operator from left to right. A long run over one type is a loop, and stays flat. */
  private static Term run(String symbol, List<Term> operands, Analysis analysis) {
    Term result = operands.get(0);
    int uniformFrom = operands.size() - 1;
    SqlType last = operands.get(uniformFrom).type;
    while (uniformFrom > 0 && operands.get(uniformFrom - 1).type.equals(last)) {
      uniformFrom--;
    }
    for (int i = 1; i < operands.size(); i++) {
      if (i >= uniformFrom
          && operands.size() - i > LONGEST_NESTED_RUN
          && result.type.equals(last)) {
        Term step =
            Functions.call(
                symbol, List.of(Term.of("x", last, List.of()), Term.of("y", last, List.of())));
        if (step.type.equals(last)) {
          List<Term> all = new ArrayList<>(operands.subList(i, operands.size()));
          all.add(0, result);
          return Term.of(
              "list_reduce([" + Term.join(", ", all) + "], lambda x, y: " + step.sql + ")",
              last,
              all);
        }
      }
      result = analysis.charge(Functions.call(symbol, List.of(result, operands.get(i))));
    }
    return result;
  }
}
