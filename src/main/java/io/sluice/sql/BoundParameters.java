package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.QueryParameter;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import io.sluice.sql.syntax.Escapes;
import io.sluice.sql.syntax.Expr;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.syntax.Mistake;
import io.sluice.sql.syntax.Types;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Literals;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A query's parameters, and the values that are bound in their place. */
final class BoundParameters {
  // Stands on both sides of a value's index until the SQL is complete. No quoted text holds it.
  private static final String MARK = "\0";

  private final Map<String, QueryParameter> named = new HashMap<>();
  private final List<QueryParameter> positional = new ArrayList<>();
  private final IdentityHashMap<QueryParameter, Term> terms = new IdentityHashMap<>();
  private final Map<String, Integer> values = new LinkedHashMap<>();

  BoundParameters(List<QueryParameter> parameters) {
    for (QueryParameter parameter : parameters) {
      String name = parameter.name();
      if (name == null || name.isEmpty()) {
        positional.add(parameter);
      } else if (named.put(Identifiers.key(name), parameter) != null) {
        throw new Mistake("Duplicate query parameter " + Refusal.quote(name));
      }
    }
    if (!named.isEmpty() && !positional.isEmpty()) {
      throw new Mistake("A query cannot have both named and positional parameters");
    }
  }

  Term term(Expr.Parameter reference) {
    String name = reference.name();
    int index = reference.index();
    QueryParameter parameter =
        name != null
            ? named.get(Identifiers.key(name))
            : index < positional.size() ? positional.get(index) : null;
    if (parameter == null) {
      throw new Mistake(
          "Query parameter "
              + (name == null ? "number " + (index + 1) : "'" + name + "'")
              + " not found");
    }
    return terms.computeIfAbsent(parameter, p -> term(p.type(), p.value()));
  }

  /** SQL for a text that was worked out from a constant, which is bound if the constant was. */
  String derived(Term constant, String text) {
    return constant.form == Term.Form.PARAMETER ? text(text) : DuckText.string(text);
  }

  /** SQL for a text that is bound. */
  String text(String value) {
    return bind(value) + "::VARCHAR";
  }

  /** Numbers the values that the SQL still uses, since DuckDB allows no gaps. */
  Translation finish(String marked, List<Column> columns) {
    List<String> all = List.copyOf(values.keySet());
    Map<String, Integer> used = new LinkedHashMap<>();
    String[] pieces = marked.split(MARK, -1);
    for (int i = 1; i < pieces.length; i += 2) {
      String value = all.get(Integer.parseInt(pieces[i]));
      used.putIfAbsent(value, used.size() + 1);
      pieces[i] = "$" + used.get(value);
    }
    return new Translation(String.join("", pieces), List.copyOf(used.keySet()), columns);
  }

  private Term term(SqlType type, SqlValue value) {
    if (value instanceof SqlValue.Null) {
      return Term.nullOf(type);
    }
    if (type instanceof Scalar scalar && value instanceof SqlValue.Scalar text) {
      Escapes.requireUnicode(text.text());
      String canonical = Literals.canonical(scalar, text.text());
      String bound = text(canonical);
      String sql =
          switch (scalar) {
            case STRING -> bound;
            case BYTES -> "from_base64(" + bound + ")";
            default -> bound + "::" + DuckText.typeOf(type);
          };
      return Term.constant(Term.Form.PARAMETER, sql, type, canonical);
    }
    if (type instanceof SqlType.Array array && value instanceof SqlValue.Array list) {
      List<Term> elements =
          list.elements().stream().map(element -> term(array.element(), element)).toList();
      return Composites.array(array, elements).fixed();
    }
    if (type instanceof SqlType.Struct struct
        && value instanceof SqlValue.Struct row
        && row.fields().size() == struct.fields().size()) {
      SqlType.Struct checked = Types.structOf(struct.fields());
      List<Term> fields = new ArrayList<>();
      for (Column field : struct.fields()) {
        fields.add(term(field.type(), row.fields().get(fields.size())));
      }
      return Term.of(Composites.struct(checked, fields).sql, type, List.of());
    }
    throw new Mistake("The query parameter's value is not of its type, " + type);
  }

  private String bind(String value) {
    values.putIfAbsent(value, values.size());
    return MARK + values.get(value) + MARK;
  }
}
