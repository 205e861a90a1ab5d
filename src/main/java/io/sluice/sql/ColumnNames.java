package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.syntax.Identifiers;
import io.sluice.sql.terms.DuckText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Names a result's columns and their fields as BigQuery does. */
public final class ColumnNames {
  private ColumnNames() {}

  /** Columns without a name become f0_, f1_ and so on, and a repeated name gains _1, _2. */
  public static List<Column> unique(List<Column> written) {
    Set<String> given =
        written.stream().map(c -> Identifiers.key(c.name())).collect(Collectors.toSet());
    Set<String> taken = new HashSet<>();
    Map<String, Integer> counters = new HashMap<>();
    List<Column> columns = new ArrayList<>();
    for (Column column : written) {
      String name = column.name();
      if (name.isEmpty() || !taken.add(Identifiers.key(name))) {
        do {
          int count = counters.merge(Identifiers.key(column.name()), 1, Integer::sum);
          name = column.name().isEmpty() ? "f" + (count - 1) + "_" : column.name() + "_" + count;
        } while (given.contains(Identifiers.key(name)) || !taken.add(Identifiers.key(name)));
      }
      columns.add(new Column(name, withFieldNames(column.type())));
    }
    return columns;
  }

  private static SqlType withFieldNames(SqlType type) {
    if (type instanceof SqlType.Array array) {
      return new SqlType.Array(withFieldNames(array.element()));
    }
    if (!(type instanceof SqlType.Struct struct)) {
      return type;
    }
    List<Column> fields = new ArrayList<>();
    for (String name : DuckText.fieldNames(struct)) {
      fields.add(new Column(name, withFieldNames(struct.fields().get(fields.size()).type())));
    }
    return new SqlType.Struct(fields);
  }
}
