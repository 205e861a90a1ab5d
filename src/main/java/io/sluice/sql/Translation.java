package io.sluice.sql;

import io.sluice.model.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/**
 * A query, ready for a DuckDB that was set up as {@link DuckDb} says.
 *
 * @param sql one SELECT; its own column names mean nothing
 * @param values the text to bind to {@code $1}, {@code $2} and so on
 * @param columns the result in BigQuery's names and types; DuckDB gives {@link DuckDb#typeOf} each
 */
public record Translation(String sql, List<String> values, List<Column> columns) {
  public Translation {
    values = List.copyOf(values);
    columns = List.copyOf(columns);
  }

  /** Prepares the query and binds its values, on a thread from {@link DuckDb#newThread}. */
  public PreparedStatement prepare(Connection connection) throws SQLException {
    DuckDb.requireOwnThread();
    PreparedStatement statement = connection.prepareStatement(sql);
    try {
      for (int i = 0; i < values.size(); i++) {
        statement.setString(i + 1, values.get(i));
      }
      return statement;
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }
}
