package io.sluice.sql.terms;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** {@code CAST} and {@code SAFE_CAST}. The conversions between scalars are in {@code casts.txt}. */
public final class Casts {
  private Casts() {}

  public static Term cast(Term value, SqlType to, boolean safe) {
    if (value.form == Term.Form.NULL) {
      return Term.nullOf(to);
    }
    if (value.form == Term.Form.ERROR) {
      // It never has a value, and DuckDB casts text to every type.
      return Term.of(value.sql + "::VARCHAR::" + DuckText.typeOf(to), to, List.of(value));
    }
    if (value.type.equals(to)) {
      return value.fixed();
    }
    if (to instanceof Scalar) {
      return scalar(value, to, safe);
    }
    boolean convertible =
        to instanceof SqlType.Struct struct
            ? Composites.fields(value).size() == struct.fields().size()
            : Coercions.isArrayLiteral(value) || Coercions.differInNamesOnly(value.type, to);
    if (!convertible) {
      throw invalid(value, to);
    }
    Function<Term, Term> conversion =
        whole -> Composites.convert(whole, to, (part, type) -> cast(part, type, false)).fixed();
    return safe
        ? Functions.safely(List.of(value), v -> conversion.apply(v.get(0)))
        : conversion.apply(value);
  }

  private static Term scalar(Term value, SqlType to, boolean safe) {
    if (value.form == Term.Form.LITERAL
        && value.type == Scalar.FLOAT64
        && to == Scalar.NUMERIC
        && !safe) {
      // A literal keeps digits that a float would lose.
      return Literals.of(Scalar.NUMERIC, value.text).fixed();
    }
    for (String kind : List.of("CAST", "SAFE_CAST")) {
      for (Signature signature : FunctionTable.signatures(kind + " AS " + to)) {
        Signature.Match match = signature.match(List.of(value));
        if (match == null || match.cost() > 0) {
          continue;
        }
        if (safe || kind.equals("CAST")) {
          return Functions.apply(match, List.of(value), Map.of());
        }
        return Term.let(List.of(value), input -> checked(match, input.get(0)));
      }
    }
    throw invalid(value, to);
  }

  private static Term checked(Signature.Match match, Term input) {
    String result = Functions.apply(match, List.of(input), Map.of()).sql;
    String type = DuckText.string(match.result().toString());
    return Term.of(Template.apply("converted", result, input.sql, type), match.result(), List.of());
  }

  private static Mistake invalid(Term value, SqlType to) {
    boolean valid =
        Types.isOpaque(value.type) || (value.type == Scalar.STRING && to == Scalar.INTERVAL);
    String cast = "cast from " + value.type + " to " + to;
    return valid ? Mistake.unsupported("A " + cast) : new Mistake("Invalid " + cast);
  }
}
