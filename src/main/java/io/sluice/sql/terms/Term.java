package io.sluice.sql.terms;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import java.util.ArrayList;
import java.util.Collections;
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
public final class Term {
  /** What a term is itself. Coercion and the check of GROUP BY depend on it. */
  public enum Form {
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
  public enum Trait {
    AGGREGATE,
    ANALYTIC,
    SUBQUERY,
    VOLATILE,
    /** Of the term alone, not of its parts: each value is a reservation's id. */
    ID,
    /** It holds text that was computed from a reservation's id. */
    FROM_ID,
    /** Likewise, and in another letter case. */
    RECASED_ID
  }

  public static final Term NULL = constant(Form.NULL, "NULL::BIGINT", SqlType.Scalar.INT64, "");

  public final Form form;
  public final String sql;
  public final SqlType type;
  public final List<Term> inputs;

  /** A constant's value in BigQuery's text form, or a column's name. */
  public final String text;

  /** For a column, the number of the SELECT whose FROM it comes from. */
  public final int owner;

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
    traits.remove(Trait.ID);
    if (traits.contains(Trait.FROM_ID) && !Types.holdsText(type)) {
      traits.removeAll(Set.of(Trait.FROM_ID, Trait.RECASED_ID));
    }
    height = below + 1;
    Limits.requireLow(height);
    Limits.requireShort(sql.length());
  }

  public static Term of(String sql, SqlType type, List<Term> inputs) {
    return of(Form.COMPUTED, sql, type, inputs);
  }

  public static Term of(Form form, String sql, SqlType type, List<Term> inputs) {
    return new Term(form, sql, type, inputs, "", 0);
  }

  public static Term constant(Form form, String sql, SqlType type, String text) {
    return new Term(form, sql, type, List.of(), text, 0);
  }

  public static Term column(String sql, Column column, int owner) {
    return new Term(Form.COLUMN, sql, column.type(), List.of(), column.name(), owner);
  }

  public static Term nullOf(SqlType type) {
    return of("NULL::" + DuckText.typeOf(type), type, List.of());
  }

  /**
   * Computes each value once, and gives the body stand-ins that it may repeat freely. DuckDB allows
   * no subquery, aggregate or window in the body itself.
   */
  public static Term let(List<Term> values, Function<List<Term>, Term> body) {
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

  public static String join(String separator, List<Term> terms) {
    Limits.requireShort(terms.stream().mapToLong(term -> term.sql.length()).sum());
    return terms.stream().map(term -> term.sql).collect(Collectors.joining(separator));
  }

  public Term with(Trait trait) {
    Term copy = copy();
    copy.traits.add(trait);
    return copy;
  }

  public Term without(Set<Trait> dropped) {
    if (Collections.disjoint(traits, dropped)) {
      return this;
    }
    Term copy = copy();
    copy.traits.removeAll(dropped);
    return copy;
  }

  private Term copy() {
    Term copy = new Term(form, sql, type, inputs, text, owner);
    copy.traits.clear();
    copy.traits.addAll(traits);
    return copy;
  }

  /** Hides how it was written, as when its type is stated and so must no longer change. */
  public Term fixed() {
    return of(sql, type, List.of(this));
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  boolean takesAnyType() {
    return form == Form.NULL || form == Form.ERROR;
  }

  /** A literal or a parameter whose value is in {@link #text}. */
  public boolean isKnown() {
    return form == Form.LITERAL || form == Form.PARAMETER;
  }

  public boolean isConstant() {
    return switch (form) {
      case NULL, LITERAL, PARAMETER, DATE_PART -> true;
      case STRUCT, ARRAY -> inputs.stream().allMatch(Term::isConstant);
      case ERROR, COLUMN, AGGREGATE, COMPUTED -> false;
    };
  }

  /** The first column in it that passes the test, outside the parts that are skipped. */
  public Optional<Term> findColumn(Predicate<Term> test, Predicate<Term> skip) {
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
  public Term perRow(String place) {
    if (has(Trait.AGGREGATE)) {
      throw new Mistake("Aggregate function not allowed in " + place);
    }
    return withoutAnalytic(place);
  }

  public Term withoutAnalytic(String place) {
    if (has(Trait.ANALYTIC)) {
      throw new Mistake("Analytic function not allowed in " + place);
    }
    return this;
  }

  /** The value of a count that must be a literal or a parameter, as after LIMIT. */
  public long count(String place) {
    if (!isKnown() || type != SqlType.Scalar.INT64 || text.startsWith("-")) {
      throw new Mistake(place + " expects a non-negative integer literal or parameter");
    }
    return Long.parseLong(text);
  }
}
