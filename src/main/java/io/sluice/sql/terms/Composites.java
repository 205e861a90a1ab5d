package io.sluice.sql.terms;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Term.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Builds structs and arrays, and takes them apart. */
public final class Composites {
  private Composites() {}

  public static Term struct(List<String> names, List<Term> values) {
    List<Column> fields = new ArrayList<>();
    for (Term value : values) {
      fields.add(new Column(names.get(fields.size()), value.type));
    }
    return struct(Types.structOf(fields), values);
  }

  public static Term struct(SqlType.Struct type, List<Term> values) {
    List<String> names = DuckText.fieldNames(type);
    StringJoiner sql = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < values.size(); i++) {
      Limits.requireShort(sql.add(DuckText.name(names.get(i)) + ": " + values.get(i).sql).length());
    }
    return Term.of(Form.STRUCT, sql.toString(), type, values);
  }

  /** The elements are kept as they were written, so that literals can still change type. */
  public static Term array(SqlType.Array type, List<Term> elements) {
    List<Term> typed = elements.stream().map(e -> Coercions.coerce(e, type.element())).toList();
    String sql =
        typed.isEmpty() ? "[]::" + DuckText.typeOf(type) : "[" + Term.join(", ", typed) + "]";
    return Term.of(Form.ARRAY, sql, type, elements);
  }

  public static Term field(Term struct, String name) {
    if (!(struct.type instanceof SqlType.Struct type)) {
      throw new Mistake("Cannot access field " + name + " on a value with type " + struct.type);
    }
    int[] found =
        IntStream.range(0, type.fields().size())
            .filter(i -> type.fields().get(i).name().equalsIgnoreCase(name))
            .toArray();
    if (found.length != 1) {
      throw new Mistake(
          "Field name %s %s in %s"
              .formatted(name, found.length == 0 ? "does not exist" : "is ambiguous", type));
    }
    return field(struct, found[0]);
  }

  public static Term field(Term struct, int index) {
    SqlType type = ((SqlType.Struct) struct.type).fields().get(index).type();
    return Term.of(
        "struct_extract_at(" + struct.sql + ", " + (index + 1) + ")", type, List.of(struct));
  }

  /** All the fields; none if it is not a struct. */
  public static List<Term> fields(Term term) {
    if (term.form == Form.STRUCT) {
      return term.inputs;
    }
    int count = term.type instanceof SqlType.Struct struct ? struct.fields().size() : 0;
    Limits.requireShort((long) count * term.sql.length());
    return IntStream.range(0, count).mapToObj(i -> field(term, i)).toList();
  }

  /** Converts part by part. DuckDB's own cast would pair the fields of structs by name. */
  public static Term convert(Term term, SqlType to, BiFunction<Term, SqlType, Term> conversion) {
    if (to instanceof SqlType.Array array) {
      if (Coercions.isArrayLiteral(term)) {
        return array(
            array, term.inputs.stream().map(e -> conversion.apply(e, array.element())).toList());
      }
      Term element = Term.of("e", ((SqlType.Array) term.type).element(), List.of());
      String converted = conversion.apply(element, array.element()).sql;
      return Term.of(
          "list_transform(" + term.sql + ", lambda e: " + converted + ")", to, List.of(term));
    }
    SqlType.Struct struct = (SqlType.Struct) to;
    if (term.form == Form.STRUCT) {
      return rebuild(term, struct, conversion);
    }
    return Term.let(
        List.of(term),
        value -> {
          String rebuilt = rebuild(value.get(0), struct, conversion).sql;
          return Term.of(Template.apply("if_present", value.get(0).sql, rebuilt), to, List.of());
        });
  }

  private static Term rebuild(
      Term term, SqlType.Struct to, BiFunction<Term, SqlType, Term> conversion) {
    List<Term> values = new ArrayList<>();
    for (Term field : fields(term)) {
      values.add(conversion.apply(field, to.fields().get(values.size()).type()));
    }
    return struct(to, values);
  }
}
