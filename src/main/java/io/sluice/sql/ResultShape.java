package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.terms.Composites;
import io.sluice.sql.terms.DuckText;
import io.sluice.sql.terms.Template;
import io.sluice.sql.terms.Term;
import java.util.ArrayList;
import java.util.List;

/** Gives a query's rows the shape of a BigQuery result. */
final class ResultShape {
  private ResultShape() {}

  static Translation of(Rows rows, Analysis analysis) {
    SqlType first = rows.columns().get(0).term().type;
    boolean spread = rows.valueTable() && first instanceof SqlType.Struct;
    List<Column> written =
        spread
            ? ((SqlType.Struct) first).fields()
            : rows.columns().stream().map(c -> new Column(c.name(), c.term().type)).toList();
    List<Column> columns = ColumnNames.unique(written);
    String sql =
        rows.project(
            analysis.nextAlias(),
            references -> {
              List<Term> values = new ArrayList<>();
              for (Term value : spread ? Composites.fields(references.get(0)) : references) {
                values.add(storable(value, columns.get(values.size()).name()));
              }
              return values;
            });
    return analysis.parameters.finish(analysis.charge(sql), columns);
  }

  /** A result has no NULL arrays, which become empty, and no NULL elements, which are an error. */
  private static Term storable(Term value, String column) {
    if (!holdsArray(value.type)) {
      return value;
    }
    if (value.type instanceof SqlType.Array array) {
      String elements =
          holdsArray(array.element())
              ? Composites.convert(value, array, (element, type) -> storable(element, column)).sql
              : value.sql;
      return Term.of(
          Template.apply("storable", elements, DuckText.string(column)), array, List.of(value));
    }
    return Composites.convert(value, value.type, (field, type) -> storable(field, column));
  }

  private static boolean holdsArray(SqlType type) {
    return type instanceof SqlType.Array
        || (type instanceof SqlType.Struct struct
            && struct.fields().stream().anyMatch(f -> holdsArray(f.type())));
  }
}
