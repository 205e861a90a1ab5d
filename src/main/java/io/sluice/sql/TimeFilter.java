package io.sluice.sql;

import io.sluice.sql.terms.DatePart;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The seconds of a {@link SpanSeries} that a WHERE clause can let through. */
final class TimeFilter {
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", "=", "=", ">=", "<=", ">", "<");
  private static final Set<String> TRUNCATIONS =
      Set.of("TIMESTAMP_TRUNC", "DATETIME_TRUNC", "DATE_TRUNC", "DATE");

  private final Predicate<Term> isPeriod;
  private final Analysis analysis;
  private final List<String> earliest = new ArrayList<>();
  private final List<String> latest = new ArrayList<>();
  private final Set<Term> implied = new HashSet<>();

  TimeFilter(Predicate<Term> isPeriod, Analysis analysis) {
    this.isPeriod = isPeriod;
    this.analysis = analysis;
  }

  List<Term> conjuncts(@Nullable Term condition) {
    if (condition == null) {
      return List.of();
    }
    return analysis.operation(condition).equals("AND")
        ? condition.inputs.stream().flatMap(part -> conjuncts(part).stream()).toList()
        : List.of(condition);
  }

  /** Takes what bounds it can from a condition that every row must meet. */
  void add(Term condition) {
    String symbol = analysis.operation(condition);
    List<Term> sides = condition.inputs;
    boolean exact = false;
    if (symbol.equals("BETWEEN")) {
      boolean from = bound(sides.get(0), ">=", sides.get(1));
      exact = bound(sides.get(0), "<=", sides.get(2)) && from;
    } else if (MIRRORED.containsKey(symbol) && sides.size() == 2) {
      exact =
          bound(sides.get(0), symbol, sides.get(1))
              || bound(sides.get(1), MIRRORED.get(symbol), sides.get(0));
    }
    if (exact) {
      implied.add(condition);
    }
  }

  boolean isPeriod(Term term) {
    return isPeriod.test(term);
  }

  /** Whether the condition holds for every second that {@link #clip} leaves. */
  boolean isImplied(Term condition) {
    return implied.contains(condition);
  }

  /** Whether the term reads the period in a way that is the same throughout a minute. */
  boolean isCoarse(Term term) {
    String function = analysis.operation(term);
    // Time zones have been whole minutes from UTC since before any job was made.
    return (TRUNCATIONS.contains(function) || function.equals("EXTRACT"))
        && isPeriod(term.inputs.get(0))
        && term.inputs.stream().skip(1).allMatch(TimeFilter::isMinuteOrLonger);
  }

  /** The spans that pass the filters, cut down to the bounds. */
  String clip(String spans, String alias, List<String> filters) {
    StringJoiner first = new StringJoiner(", ").add("first_second");
    StringJoiner last = new StringJoiner(", ").add("last_second");
    StringJoiner where = new StringJoiner(" AND ").add("true");
    filters.forEach(where::add);
    for (String micros : earliest) {
      first.add("(%s + 999999) // 1000000".formatted(micros));
      where.add("horizon >= make_timestamp(%s)".formatted(micros));
    }
    for (String micros : latest) {
      last.add("(%s) // 1000000".formatted(micros));
      where.add("(%s) IS NOT NULL".formatted(micros));
    }
    return """
    SELECT * FROM (
      SELECT * REPLACE (greatest(%s) AS first_second, least(%s) AS last_second)
      FROM (%s) AS %s WHERE %s)
    WHERE first_second <= last_second\
    """
        .formatted(first, last, spans, alias, where);
  }

  /** Whether the bound says all that the comparison does. */
  private boolean bound(Term value, String symbol, Term limit) {
    boolean exact = isPeriod(value);
    if (!(exact || isRoundedDown(value)) || !isConstant(limit)) {
      return false;
    }
    String micros = "epoch_us((" + limit.sql + ")::TIMESTAMP)";
    if (!symbol.startsWith("<")) {
      earliest.add(symbol.equals(">") ? micros + " + 1" : micros);
    }
    if (exact && !symbol.startsWith(">")) {
      latest.add(symbol.equals("<") ? micros + " - 1" : micros);
    }
    return exact;
  }

  /** Whether the term is the period truncated in UTC, which is never later than the period. */
  private boolean isRoundedDown(Term term) {
    return TRUNCATIONS.contains(analysis.operation(term))
        && isPeriod(term.inputs.get(0))
        && term.inputs.stream().skip(1).allMatch(part -> part.form == Term.Form.DATE_PART);
  }

  private static boolean isMinuteOrLonger(Term argument) {
    return argument.form == Term.Form.DATE_PART
        ? DatePart.setOf("MINUTE..DATE").contains(DatePart.of(argument))
        : isConstant(argument);
  }

  private static boolean isConstant(Term term) {
    return SpanSeries.isSteady(term) && term.findColumn(column -> true, part -> false).isEmpty();
  }
}
