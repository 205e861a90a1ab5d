package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A translated expression: DuckDB text that needs no parentheses, its type, and its origin. */
final class Term {
  /** What a term is itself. Coercion and the check of GROUP BY depend on it. */
  enum Form {
    NULL,
    /** A call of ERROR, which like NULL can take any type. */
    ERROR,
    LITERAL,
    PARAMETER,
    DATE_PART,
    STRUCT,
    ARRAY,
    COLUMN,
    AGGREGATE,
    COMPUTED
  }

  /** What a term or any part of it holds. */
  enum Trait {
    AGGREGATE,
    ANALYTIC,
    SUBQUERY,
    VOLATILE,
    /** Of the term alone, not of its parts: its values are {@link QualifiedNames}. */
    QUALIFIED,
    /** Likewise, but other text may be among them. */
    PARTLY_QUALIFIED
  }

  static final Term NULL = constant(Form.NULL, "NULL::BIGINT", SqlType.Scalar.INT64, "");

  final Form form;
  final String sql;
  final SqlType type;
  final List<Term> inputs;

  /** A constant's value in BigQuery's text form, or a column's name. */
  final String text;

  /** For a column, the number of the SELECT whose FROM it comes from. */
  final int owner;

  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final int height;

  private Term(Form form, String sql, SqlType type, List<Term> inputs, String text, int owner) {
    this.form = form;
    this.sql = sql;
    this.type = type;
    this.inputs = inputs;
    this.text = text;
    this.owner = owner;
    int below = 0;
    for (Term input : inputs) {
      traits.addAll(input.traits);
      below = Math.max(below, input.height);
    }
    traits.remove(Trait.QUALIFIED);
    traits.remove(Trait.PARTLY_QUALIFIED);
    height = below + 1;
    Limits.require(height, Limits.EXPRESSION_HEIGHT, "operations, each on the result of the last");
    Limits.requireShort(sql.length());
  }

  static Term of(String sql, SqlType type, List<Term> inputs) {
    return of(Form.COMPUTED, sql, type, inputs);
  }

  static Term of(Form form, String sql, SqlType type, List<Term> inputs) {
    return new Term(form, sql, type, inputs, "", 0);
  }

  static Term constant(Form form, String sql, SqlType type, String text) {
    return new Term(form, sql, type, List.of(), text, 0);
  }

  static Term column(String sql, Column column, int owner) {
    return new Term(Form.COLUMN, sql, column.type(), List.of(), column.name(), owner);
  }

  static Term nullOf(SqlType type) {
    return of("NULL::" + DuckDb.typeOf(type), type, List.of());
  }

  /**
   * Computes each value once, and gives the body stand-ins that it may repeat freely. DuckDB allows
   * no subquery, aggregate or window in the body itself.
   */
  static Term let(List<Term> values, Function<List<Term>, Term> body) {
    List<Term> standIns = new ArrayList<>();
    Map<String, String> bindings = new LinkedHashMap<>();
    for (Term value : values) {
      String name = "v" + standIns.size();
      if (value.isConstant()) {
        standIns.add(value);
      } else {
        standIns.add(of(name, value.type, List.of()));
        bindings.put(name, value.sql);
      }
    }
    Term result = body.apply(standIns);
    List<Term> inputs = new ArrayList<>(values);
    inputs.add(result);
    return of(Template.bind(bindings, result.sql), result.type, inputs);
  }

  static String join(String separator, List<Term> terms) {
    Limits.requireShort(terms.stream().mapToLong(term -> term.sql.length()).sum());
    return terms.stream().map(term -> term.sql).collect(Collectors.joining(separator));
  }

  Term with(Trait trait) {
    Term copy = new Term(form, sql, type, inputs, text, owner);
    copy.traits.addAll(traits);
    copy.traits.add(trait);
    return copy;
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  boolean takesAnyType() {
    return form == Form.NULL || form == Form.ERROR;
  }

  /** A literal or a parameter whose value is in {@link #text}. */
  boolean isKnown() {
    return form == Form.LITERAL || form == Form.PARAMETER;
  }

  boolean isConstant() {
    return switch (form) {
      case NULL, LITERAL, PARAMETER, DATE_PART -> true;
      case STRUCT, ARRAY -> inputs.stream().allMatch(Term::isConstant);
      case ERROR, COLUMN, AGGREGATE, COMPUTED -> false;
    };
  }

  /** The first column in it that passes the test, outside the parts that are skipped. */
  Optional<Term> findColumn(Predicate<Term> test, Predicate<Term> skip) {
    if (skip.test(this)) {
      return Optional.empty();
    }
    if (form == Form.COLUMN && test.test(this)) {
      return Optional.of(this);
    }
    for (Term input : inputs) {
      Optional<Term> found = input.findColumn(test, skip);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Refuses aggregate and analytic calls in a clause that is evaluated for each row. */
  Term perRow(String place) {
    if (has(Trait.AGGREGATE)) {
      throw new Mistake("Aggregate function not allowed in " + place);
    }
    return withoutAnalytic(place);
  }

  Term withoutAnalytic(String place) {
    if (has(Trait.ANALYTIC)) {
      throw new Mistake("Analytic function not allowed in " + place);
    }
    return this;
  }

  /** The value of a count that must be a literal or a parameter, as after LIMIT. */
  long count(String place) {
    if (!isKnown() || type != SqlType.Scalar.INT64 || text.startsWith("-")) {
      throw new Mistake(place + " expects a non-negative integer literal or parameter");
    }
    return Long.parseLong(text);
  }
}
