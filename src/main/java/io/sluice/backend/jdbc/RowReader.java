package io.sluice.backend.jdbc;

import io.sluice.backend.QueryFailure;
import io.sluice.backend.StoredRows;
import io.sluice.model.Column;
import io.sluice.model.Refusal;
import io.sluice.model.SqlValue;
import io.sluice.sql.ColumnNames;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads the rows of one result set in BigQuery's names and types. */
final class RowReader {
  private final List<Decoder> decoders = new ArrayList<>();
  private final List<Column> schema;

  RowReader(ResultSetMetaData columns, Dialect dialect) throws SQLException {
    List<Column> given = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      String label = Objects.requireNonNullElse(columns.getColumnLabel(column), "");
      try {
        Decoder decoder = dialect.decoder(columns, column);
        decoders.add(decoder);
        given.add(new Column(dialect.isUnnamed(label) ? "" : label, decoder.type()));
      } catch (Decoder.Misfit misfit) {
        throw failure(label, misfit);
      }
    }
    schema = ColumnNames.unique(given);
  }

  List<Column> schema() {
    return schema;
  }

  List<SqlValue> read(ResultSet row) throws SQLException {
    List<SqlValue> values = new ArrayList<>(decoders.size());
    long weight = 0;
    try {
      for (Decoder decoder : decoders) {
        SqlValue value = decoder.decode(decoder.fetch().from(row, values.size() + 1));
        weight = StoredRows.addWeight(weight, value);
        values.add(value);
      }
    } catch (Decoder.Misfit misfit) {
      throw failure(schema.get(values.size()).name(), misfit);
    }
    return values;
  }

  private static QueryFailure failure(String column, Decoder.Misfit misfit) {
    return QueryFailure.invalidQuery(
        "Column %s %s. Cast it in the query, such as to text."
            .formatted(Refusal.quote(column), misfit.getMessage()));
  }
}
