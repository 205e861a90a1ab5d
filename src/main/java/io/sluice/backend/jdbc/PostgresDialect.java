package io.sluice.backend.jdbc;

import io.sluice.model.Column;
import io.sluice.model.QueryParameter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL, through the bundled driver. */
final class PostgresDialect extends Dialect {
  static final String SCHEME = "jdbc:postgresql:";

  // It logs a URL that it cannot read, password and all. The log manager holds loggers weakly.
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");
  private static final int HOUSEKEEPING_TIMEOUT_MS = 10_000;
  // The driver would impose this machine's zone. The next two keep values exact and readable.
  // No client sees notices, and the driver would keep them all.
  private static final String SETTINGS =
      "SET TimeZone = 'UTC'; SET IntervalStyle = postgres; SET extra_float_digits = 3;"
          + " SET client_min_messages = error";
  private static final String READ_ONLY_VIOLATION = "25006";
  private static final String PROTOCOL_VIOLATION = "08P01";
  private static final String SHUTDOWN_STATES = "57P";

  PostgresDialect() {
    DRIVER_LOG.setLevel(Level.OFF);
  }

  @Override
  Scanner.Quoting quoting() {
    return Scanner.Quoting.POSTGRES;
  }

  @Override
  String escapeMarks(String marks) {
    return marks + marks;
  }

  @Override
  Map<String, String> properties(String url) {
    return Map.of(
        "ApplicationName", "sluice",
        // The name then goes with the login, and so outlasts a reset.
        "assumeMinServerVersion", "10",
        // A reset would drop each prepared statement anyway.
        "prepareThreshold", "0",
        "maxResultBuffer", "10percent",
        "loginTimeout", "10",
        "tcpKeepAlive", "true");
  }

  @Override
  Transaction transactionFor(Outline outline) {
    if (outline.onlyReads()) {
      return Transaction.READ_ONLY;
    }
    // The driver streams rows only in a transaction, and VACUUM and its like run only outside one.
    return outline.fitsTransaction() ? Transaction.READ_WRITE : Transaction.NONE;
  }

  @Override
  void begin(Connection connection, Transaction transaction) throws SQLException {
    super.begin(connection, transaction);
    // Not by setReadOnly, which a URL can tell the driver to ignore.
    keepHouse(
        connection,
        transaction == Transaction.READ_ONLY ? SETTINGS + "; SET TRANSACTION READ ONLY" : SETTINGS);
  }

  /** The driver's own bound counts only the bytes of values, and a narrow row takes far more. */
  @Override
  boolean execute(Call call, Statement statement) throws SQLException {
    HeapWatch watch = new HeapWatch(statement.getConnection());
    try {
      return call.execute(statement);
    } finally {
      watch.end();
    }
  }

  @Override
  boolean isInTransaction(Connection connection) throws SQLException {
    return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
  }

  /** Other statements are rare, and can do what no reset undoes, such as loading a library. */
  @Override
  boolean reset(Connection connection, Outline outline) throws SQLException {
    if (!outline.isSingle() || !outline.fitsTransaction() || outline.leavesTraces()) {
      return false;
    }
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
    keepHouse(connection, "DISCARD ALL");
    connection.clearWarnings();
    return true;
  }

  private static void keepHouse(Connection connection, String sql) throws SQLException {
    int usualTimeout = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, HOUSEKEEPING_TIMEOUT_MS);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    connection.setNetworkTimeout(Runnable::run, usualTimeout);
  }

  /** The statement's own method does nothing while later rows are being fetched. */
  @Override
  void cancel(Connection connection, Statement statement) throws SQLException {
    connection.unwrap(PGConnection.class).cancelQuery();
  }

  /** The driver has the server parse and describe the statement, and sends no Execute. */
  @Override
  List<Column> describe(Connection connection, Call call) throws SQLException {
    // The simple protocol cannot describe, so there the driver would run the statement.
    if (connection.unwrap(PGConnection.class).getPreferQueryMode() == PreferQueryMode.SIMPLE) {
      return List.of();
    }
    try (Statement settings = connection.createStatement();
        PreparedStatement statement = call.prepare(connection)) {
      // Parsing waits for locks, and other dry runs wait for this one.
      settings.execute("SET lock_timeout = '5s'");
      ResultSetMetaData columns = statement.getMetaData();
      return columns == null ? List.of() : new RowReader(columns, this).schema();
    }
  }

  @Override
  Trouble troubleOf(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    if (error instanceof HeapWatch.Exceeded
        || (state.equals("08S01")
            && String.valueOf(error.getMessage()).contains("maxResultBuffer"))) {
      return Trouble.ROWS_TOO_LARGE;
    }
    if (state.equals(PROTOCOL_VIOLATION) && isFromBinding(error)) {
      return Trouble.STATEMENT;
    }
    Trouble usual = state.startsWith(SHUTDOWN_STATES) ? Trouble.CONNECTION : super.troubleOf(error);
    return usual == Trouble.STATEMENT && state.startsWith("53") ? Trouble.OWN_LIMIT : usual;
  }

  /** As for a {@code $1} with no value. Poolers give the same state when they lose the server. */
  private static boolean isFromBinding(SQLException error) {
    ServerErrorMessage said = error instanceof PSQLException e ? e.getServerErrorMessage() : null;
    return said != null && "exec_bind_message".equals(said.getRoutine());
  }

  @Override
  String advice(SQLException error, Transaction transaction) {
    return transaction == Transaction.READ_ONLY && READ_ONLY_VIOLATION.equals(error.getSQLState())
        ? "\nA query on its own is read-only. To let it write, send BEGIN; SELECT ...; COMMIT."
        : "";
  }

  @Override
  boolean isUnnamed(String label) {
    return label.equals("?column?");
  }

  @Override
  Call.Binding binding(QueryParameter parameter) {
    return PostgresTypes.binding(parameter);
  }

  @Override
  Decoder decoder(ResultSetMetaData columns, int column) throws SQLException {
    return PostgresTypes.decoder(columns, column);
  }
}
