package io.sluice.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection with its prepared statements. Confined to one thread at a time. */
final class Session implements AutoCloseable {
  /** Reads the current row. */
  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  /** Work that makes up one transaction. */
  interface Work<T> {
    T run() throws SQLException, IOException;
  }

  private static final System.Logger LOG = System.getLogger(Session.class.getName());
  private static final int SMALL_ROWS_AT_ONCE = 2_000;

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  private final int rowsAtOnce;

  Session(Connection connection) {
    this(connection, SMALL_ROWS_AT_ONCE);
  }

  /** Holds at most so many rows of a query in memory. */
  Session(Connection connection, int rowsAtOnce) {
    this.connection = connection;
    this.rowsAtOnce = rowsAtOnce;
  }

  <T> T transaction(String doing, Work<T> work) {
    try {
      T result = work.run();
      connection.commit();
      return result;
    } catch (SQLException | IOException e) {
      try {
        connection.rollback();
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw new StoreException(doing, e);
    }
  }

  /** Runs a statement that is not worth keeping prepared. */
  void executeOnce(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  int update(String sql, @Nullable Object... values) throws SQLException {
    return bind(sql, values).executeUpdate();
  }

  /** Queues a statement until {@link #flush}. */
  void batch(String sql, @Nullable Object... values) throws SQLException {
    bind(sql, values).addBatch();
  }

  void flush(String sql) throws SQLException {
    prepared(sql).executeBatch();
  }

  void query(String sql, RowReader reader, @Nullable Object... values) throws SQLException {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      while (rows.next()) {
        reader.read(rows);
      }
    }
  }

  /** The single number that a query gives; 0 for NULL or no row. */
  long number(String sql, @Nullable Object... values) throws SQLException {
    try (ResultSet rows = bind(sql, values).executeQuery()) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared(sql);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      statement.setObject(i + 1, value instanceof Enum<?> constant ? constant.name() : value);
    }
    return statement;
  }

  private PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statement.setFetchSize(rowsAtOnce);
      statements.put(sql, statement);
    }
    return statement;
  }

  /** Fails what is under way on a server that does not answer. Safe to call from any thread. */
  void abort() {
    abort(connection);
  }

  static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot drop a connection: " + e.getMessage());
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      // Everything acknowledged is committed already, and the rest must still be closed.
      LOG.log(System.Logger.Level.WARNING, "The store did not close cleanly: " + e.getMessage());
    }
  }
}
