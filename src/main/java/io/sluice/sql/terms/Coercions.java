package io.sluice.sql.terms;

import static java.util.Comparator.comparingInt;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Term.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The conversions that GoogleSQL makes unasked. DuckDB is left none to make. */
public final class Coercions {
  static final int NEVER = -1;

  // Converting a literal is preferred to converting a computed value.
  private static final int LITERAL = 1;
  private static final int VALUE = 10;

  private Coercions() {}

  /** How far the term is from the type, or {@link #NEVER}. */
  static int cost(Term term, SqlType to) {
    if (term.type.equals(to)) {
      return 0;
    }
    if (term.takesAnyType()) {
      return LITERAL;
    }
    if (to instanceof SqlType.Struct struct) {
      List<Term> fields = Composites.fields(term);
      boolean fits = fields.size() == struct.fields().size();
      for (int i = 0; fits && i < fields.size(); i++) {
        fits = cost(fields.get(i), struct.fields().get(i).type()) != NEVER;
      }
      return fits ? LITERAL : NEVER;
    }
    if (to instanceof SqlType.Array array) {
      boolean fits =
          isArrayLiteral(term)
              ? term.inputs.stream().allMatch(element -> cost(element, array.element()) != NEVER)
              : differInNamesOnly(term.type, to);
      return fits ? LITERAL : NEVER;
    }
    if (widens(term.type, to)) {
      return term.form == Form.LITERAL && term.type == Scalar.INT64 ? LITERAL : VALUE;
    }
    return isReread(term, to) ? LITERAL : NEVER;
  }

  public static Term coerce(Term term, SqlType to) {
    if (term.type.equals(to)) {
      return term;
    }
    if (cost(term, to) == NEVER) {
      throw new Mistake("Expected a value of type " + to + " but got " + term.type);
    }
    if (term.takesAnyType()) {
      return Casts.cast(term, to, false);
    }
    if (!(to instanceof Scalar scalar)) {
      return Composites.convert(term, to, Coercions::coerce);
    }
    if (term.form == Form.LITERAL) {
      return Literals.of(scalar, term.text);
    }
    return Casts.cast(term, to, false);
  }

  /** The terms as values of one type. */
  public static List<Term> unify(List<Term> terms, String what) {
    SqlType type = requireSupertype(terms, what);
    return terms.stream().map(term -> coerce(term, type)).toList();
  }

  public static SqlType requireSupertype(List<Term> terms, String what) {
    SqlType type = supertype(terms);
    if (type == null) {
      String types =
          terms.stream()
              .map(term -> term.type)
              .distinct()
              .limit(5)
              .map(SqlType::toString)
              .collect(Collectors.joining(", "));
      throw new Mistake(what + " have no common type: " + types);
    }
    return type;
  }

  /** The nearest type that all can become; INT64 if all are NULL. */
  static @Nullable SqlType supertype(List<Term> all) {
    List<Term> terms = all.stream().filter(term -> !term.takesAnyType()).toList();
    if (terms.isEmpty()) {
      return Scalar.INT64;
    }
    SqlType first = terms.get(0).type;
    if (terms.stream().allMatch(term -> term.type.equals(first))) {
      return first;
    }
    List<SqlType> candidates = new ArrayList<>();
    if (first instanceof SqlType.Struct struct) {
      commonStruct(struct, terms).ifPresent(candidates::add);
    } else if (first instanceof SqlType.Array) {
      SqlType element = supertype(terms.stream().flatMap(term -> elements(term).stream()).toList());
      Optional.ofNullable(element).map(Types::arrayOf).ifPresent(candidates::add);
    } else {
      terms.stream()
          .map(term -> term.type)
          .filter(Scalar.class::isInstance)
          .distinct()
          .forEach(candidates::add);
    }
    return candidates.stream()
        .filter(type -> terms.stream().allMatch(term -> cost(term, type) != NEVER))
        .min(
            comparingInt(type -> terms.stream().mapToInt(term -> cost(term, type)).max().orElse(0)))
        .orElse(null);
  }

  /** Terms that stand for an array's elements when its type is being decided. */
  public static List<Term> elements(Term array) {
    if (isArrayLiteral(array)) {
      return array.inputs;
    }
    return array.type instanceof SqlType.Array type
        ? List.of(Term.nullOf(type.element()))
        : List.of();
  }

  public static boolean isArrayLiteral(Term term) {
    return term.form == Form.ARRAY && term.isConstant();
  }

  private static Optional<SqlType> commonStruct(SqlType.Struct first, List<Term> terms) {
    List<List<Term>> rows = terms.stream().map(Composites::fields).toList();
    if (rows.stream().anyMatch(row -> row.size() != first.fields().size())) {
      return Optional.empty();
    }
    List<Column> fields = new ArrayList<>();
    for (Column field : first.fields()) {
      SqlType type = supertype(rows.stream().map(row -> row.get(fields.size())).toList());
      if (type == null) {
        return Optional.empty();
      }
      fields.add(new Column(field.name(), type));
    }
    return Optional.of(Types.structOf(fields));
  }

  private static boolean widens(SqlType from, SqlType to) {
    return (from == Scalar.INT64 && (to == Scalar.NUMERIC || to == Scalar.FLOAT64))
        || (from == Scalar.NUMERIC && to == Scalar.FLOAT64)
        || (from == Scalar.DATE && to == Scalar.DATETIME);
  }

  /** Whether a constant's text may be read as another type. */
  private static boolean isReread(Term term, SqlType to) {
    return (term.isKnown() && term.type == Scalar.STRING && Types.isTemporal(to))
        || (term.form == Form.LITERAL && term.type == Scalar.FLOAT64 && to == Scalar.NUMERIC);
  }

  static boolean differInNamesOnly(SqlType one, SqlType other) {
    if (one instanceof SqlType.Array a && other instanceof SqlType.Array b) {
      return differInNamesOnly(a.element(), b.element());
    }
    if (one instanceof SqlType.Struct a && other instanceof SqlType.Struct b) {
      return a.fields().size() == b.fields().size()
          && IntStream.range(0, a.fields().size())
              .allMatch(i -> differInNamesOnly(a.fields().get(i).type(), b.fields().get(i).type()));
    }
    return one.equals(other);
  }
}
