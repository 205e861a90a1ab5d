package io.sluice.backend.jdbc;

import io.sluice.model.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Trino. Its session lives in the driver's connection, so a new one costs nothing. */
final class TrinoDialect extends Dialect {
  // From Trino's StandardErrorCode, where the high half of a code is its kind.
  private static final int INSUFFICIENT_RESOURCES = 0x0002;
  private static final int SERVER_SHUTTING_DOWN = 0x0001_0009;
  private static final int SERVER_STARTING_UP = 0x0001_000C;
  private static final int QUERY_QUEUE_FULL = 0x0002_0002;
  private static final int CLUSTER_OUT_OF_MEMORY = 0x0002_0004;
  private static final Pattern MADE_UP_LABEL = Pattern.compile("_col\\d+");

  /** The driver refuses a property that is given twice. */
  @Override
  Map<String, String> properties(String url) {
    return url.contains("timezone=") ? Map.of() : Map.of("timezone", "UTC");
  }

  /** Most connectors write only outside a transaction. */
  @Override
  Transaction transactionFor(Outline outline) {
    return outline.onlyReads() ? Transaction.READ_ONLY : Transaction.NONE;
  }

  @Override
  void begin(Connection connection, Transaction transaction) throws SQLException {
    super.begin(connection, transaction);
    connection.setReadOnly(transaction == Transaction.READ_ONLY);
    // The driver connects only now. Later, a failure to do so could not be told from a lost answer.
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT 1")) {
      while (row.next()) {
        // A result that is not read to its end counts as cancelled.
      }
    }
  }

  /** The driver tells the server to stop, and returns without hearing what came of it. */
  @Override
  boolean confirmsCancellation() {
    return false;
  }

  /** The driver sends DESCRIBE OUTPUT, and then leaves out what arrays, maps and rows hold. */
  @Override
  List<Column> describe(Connection connection, Call call) throws SQLException {
    try (PreparedStatement statement = call.prepare(connection)) {
      statement.getMetaData();
      return List.of();
    }
  }

  /** The driver gives no SQLSTATE. It wraps what goes wrong in its HTTP client, with no code. */
  @Override
  Trouble troubleOf(SQLException error) {
    int code = error.getErrorCode();
    if (code == QUERY_QUEUE_FULL || code == CLUSTER_OUT_OF_MEMORY) {
      return Trouble.CROWD;
    }
    if (code == SERVER_STARTING_UP || code == SERVER_SHUTTING_DOWN) {
      return Trouble.CONNECTION;
    }
    if (code >> 16 == INSUFFICIENT_RESOURCES) {
      return Trouble.OWN_LIMIT;
    }
    boolean fromServer = code != 0 || String.valueOf(error.getMessage()).startsWith("Query failed");
    return fromServer || error.getCause() == null ? Trouble.STATEMENT : Trouble.CONNECTION;
  }

  @Override
  boolean isUnnamed(String label) {
    return MADE_UP_LABEL.matcher(label).matches();
  }

  /** The driver has no NULL with a zone, and Trino converts one without. */
  @Override
  Call.Binding nullBinding(int jdbcType) {
    return super.nullBinding(
        jdbcType == Types.TIMESTAMP_WITH_TIMEZONE ? Types.TIMESTAMP : jdbcType);
  }

  /** The driver takes a time only with its type, and one with a zone only as text. */
  @Override
  Call.Binding binding(Object value, int jdbcType) {
    Object given =
        value instanceof OffsetDateTime utc
            ? utc.toLocalDate() + " " + utc.toLocalTime() + " UTC"
            : value;
    return (statement, index) -> statement.setObject(index, given, jdbcType);
  }

  @Override
  Decoder decoder(ResultSetMetaData columns, int column) throws SQLException {
    return TrinoTypes.decoder(columns.getColumnTypeName(column));
  }
}
