package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Coercions;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.Functions;
import io.sluice.sql.terms.Literals;
import io.sluice.sql.terms.Template;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Equality and membership. In DuckDB a NULL field equals a NULL field and NaN equals NaN; in
 * GoogleSQL the first is unknown and the second false.
 */
final class Comparisons {
  private Comparisons() {}

  /** AND or OR over the operands. */
  static Term connect(String keyword, List<Term> operands) {
    List<Term> conditions = operands.stream().map(o -> Coercions.coerce(o, Scalar.BOOL)).toList();
    int last = operands.size() - 1;
    if (last > 0 && keyword.equals("OR") && operands.get(last).form == Term.Form.ERROR) {
      // DuckDB evaluates every operand, so that "check OR ERROR(...)" would always fail.
      Term check = connect(keyword, conditions.subList(0, last));
      return Functions.call(
          "IF", List.of(check, Literals.of(Scalar.BOOL, "true"), conditions.get(last)));
    }
    return Term.of("(" + Term.join(" " + keyword + " ", conditions) + ")", Scalar.BOOL, conditions);
  }

  static Term equal(Term left, Term right) {
    if (!(left.type instanceof SqlType.Struct || right.type instanceof SqlType.Struct)) {
      return Functions.call("=", List.of(left, right));
    }
    List<Term> sides = Coercions.unify(List.of(left, right), "The sides of =");
    return once(sides, s -> equalFields(Composites.fields(s.get(0)), Composites.fields(s.get(1))));
  }

  static Term in(Term value, List<Term> candidates) {
    List<Term> all = new ArrayList<>(List.of(value));
    all.addAll(candidates);
    List<Term> unified = Coercions.unify(all, "The values of IN");
    Term sought = unified.get(0);
    List<Term> list = unified.subList(1, unified.size());
    if (sought.type instanceof SqlType.Struct) {
      if (sought.has(Term.Trait.VOLATILE)) {
        throw Mistake.unsupported("IN on a STRUCT with a random value");
      }
      Limits.requireShort((long) sought.sql.length() * list.size());
      return connect("OR", list.stream().map(candidate -> equal(sought, candidate)).toList());
    }
    // A literal is never NaN.
    if (candidates.stream().allMatch(candidate -> candidate.form == Term.Form.LITERAL)) {
      return membership(List.of(sought), Term.join(", ", list), unified);
    }
    return membership(
        keys("sought_key", List.of(sought)), Term.join(", ", keys("float_key", list)), unified);
  }

  static Term in(Term value, Rows rows, List<Term> references, String alias) {
    List<Term> sought = leaves(value);
    if (sought.size() > 1 && !references.isEmpty()) {
      throw Mistake.unsupported("IN with several columns and a correlated subquery");
    }
    String query =
        rows.project(
            alias,
            columns -> keys("float_key", leaves(Coercions.coerce(columns.get(0), value.type))));
    List<Term> inputs = new ArrayList<>(references);
    inputs.add(value);
    return membership(keys("sought_key", sought), query, inputs).with(Term.Trait.SUBQUERY);
  }

  static Term inArray(Term value, Term array) {
    List<Term> all = new ArrayList<>(List.of(value));
    all.addAll(Coercions.elements(array));
    if (!(array.type instanceof SqlType.Array) && array.form != Term.Form.NULL) {
      throw new Mistake("The right side of IN UNNEST must be an array, but has type " + array.type);
    }
    SqlType type = Coercions.requireSupertype(all, "The sides of IN UNNEST");
    List<Term> sides =
        List.of(Coercions.coerce(value, type), Coercions.coerce(array, Types.arrayOf(type)));
    if (type != Scalar.FLOAT64 && !(type instanceof SqlType.Struct)) {
      return Functions.call("IN UNNEST", sides);
    }
    return Term.let(
        sides,
        s -> {
          String test = equal(s.get(0), Term.of("element", type, List.of())).sql;
          String tests = "list_transform(" + s.get(1).sql + ", lambda element: " + test + ")";
          return Term.of(Template.apply("contains", tests, "true"), Scalar.BOOL, List.of());
        });
  }

  private static Term equalFields(List<Term> left, List<Term> right) {
    return connect(
        "AND",
        IntStream.range(0, left.size()).mapToObj(i -> equal(left.get(i), right.get(i))).toList());
  }

  /** Plain columns are compared in place, so that a join on them can still use a hash table. */
  private static Term once(List<Term> sides, Function<List<Term>, Term> body) {
    boolean inPlace =
        sides.stream().allMatch(s -> s.form == Term.Form.STRUCT || Template.isRepeatable(s.sql));
    return inPlace ? body.apply(sides) : Term.let(sides, body);
  }

  private static List<Term> leaves(Term term) {
    return term.type instanceof SqlType.Struct
        ? Composites.fields(term).stream().flatMap(field -> leaves(field).stream()).toList()
        : List.of(term);
  }

  private static List<Term> keys(String helper, List<Term> values) {
    return values.stream()
        .map(v ->
            v.type == Scalar.FLOAT64
                ? Term.of(Template.apply(helper, v.sql), Scalar.STRING, List.of(v))
                : v)
        .toList();
  }

  private static Term membership(List<Term> sought, String candidates, List<Term> inputs) {
    for (Term value : sought) {
      if (!Types.isOrdered(value.type)) {
        throw new Mistake("IN is not defined for values of type " + value.type);
      }
    }
    return Term.of(
        "((" + Term.join(", ", sought) + ") IN (" + candidates + "))", Scalar.BOOL, inputs);
  }
}
