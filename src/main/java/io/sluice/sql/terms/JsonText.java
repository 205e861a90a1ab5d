package io.sluice.sql.terms;

import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.sql.syntax.Limits;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** {@code TO_JSON_STRING}, written from the value's type. Scalars are in {@code encodings.txt}. */
final class JsonText {
  private JsonText() {}

  static String sql(Term value) {
    return Term.let(List.of(value), once -> orNull(once.get(0))).sql;
  }

  private static Term orNull(Term value) {
    String text;
    if (value.type instanceof SqlType.Array array) {
      text = array(value, array);
    } else if (value.type instanceof SqlType.Struct struct) {
      text = object(value, struct);
    } else {
      text = scalar(value);
    }
    return Term.of("coalesce(" + text + ", 'null')", Scalar.STRING, List.of());
  }

  private static String array(Term value, SqlType.Array type) {
    Term element = orNull(Term.of("e", type.element(), List.of()));
    return "('[' || array_to_string(list_transform(%s, lambda e: %s), ',') || ']')"
        .formatted(value.sql, element.sql);
  }

  private static String object(Term value, SqlType.Struct type) {
    StringJoiner members = new StringJoiner(", ',', ", "concat('{', ", ", '}')");
    List<Term> fields = Composites.fields(value);
    for (int i = 0; i < fields.size(); i++) {
      Limits.requireShort(
          members.add(key(type.fields().get(i).name()) + ", ':', " + sql(fields.get(i))).length());
    }
    return Template.apply("if_present", value.sql, members.toString());
  }

  private static String key(String name) {
    return name.matches("\\w*")
        ? DuckText.string('"' + name + '"')
        : Template.apply("encode_string", DuckText.string(name));
  }

  private static String scalar(Term value) {
    if (Types.isOpaque(value.type) || value.type == Scalar.INTERVAL) {
      throw Mistake.unsupported("TO_JSON_STRING of a value of type " + value.type);
    }
    String helper = "encode_" + value.type.toString().toLowerCase(Locale.ROOT);
    return value.type == Scalar.STRING || value.type == Scalar.BYTES
        ? Template.apply(helper, value.sql)
        : Template.apply(helper, value.sql, Casts.cast(value, Scalar.STRING, false).sql);
  }
}
