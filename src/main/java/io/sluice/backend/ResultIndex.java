package io.sluice.backend;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.sqlite.SQLiteConfig;

/** Which results exist and where their rows are. An entry's commit makes its result visible. */
final class ResultIndex implements AutoCloseable {
  /** Of these tables, {@link StoredRows} and {@link SchemaJson} together. */
  private static final int FORMAT_VERSION = 1;

  private static final int WAL_KEPT_BYTES = 8 << 20;
  private static final String TABLES =
      """
      CREATE TABLE results (
        sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, bytes INTEGER NOT NULL,
        stored_at INTEGER NOT NULL, row_count INTEGER NOT NULL, tail_first_row INTEGER NOT NULL,
        schema TEXT NOT NULL, tail BLOB NOT NULL);
      CREATE TABLE blocks (
        id TEXT NOT NULL REFERENCES results (id) ON DELETE CASCADE, first_row INTEGER NOT NULL,
        position INTEGER NOT NULL, length INTEGER NOT NULL,
        PRIMARY KEY (id, first_row)) WITHOUT ROWID;
      """;

  /** What a result counts for in the bound on all of them. */
  record Size(UUID id, long bytes) {}

  /** A committed result. Its rows from {@code tailFirstRow} on are in {@code tail}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Entry(
      Size size, long storedAt, long rows, long tailFirstRow, String schema, byte[] tail) {}

  /** Whole rows in a result's file. */
  record Block(long firstRow, long position, int length) {}

  private interface Change {
    void make() throws SQLException;
  }

  private final Connection connection;

  private ResultIndex(Connection connection) {
    this.connection = connection;
  }

  static ResultIndex open(Path folder) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.enableFullSync(true);
    config.enforceForeignKeys(true);
    config.setJournalSizeLimit(WAL_KEPT_BYTES);
    config.setGetGeneratedKeys(false);
    ResultIndex index =
        new ResultIndex(
            config.createConnection("jdbc:sqlite:" + folder.resolve("index.db").toUri()));
    NativeLibraries.unlinkLoaded();
    try {
      index.prepareTables();
      return index;
    } catch (SQLException e) {
      index.close();
      throw e;
    }
  }

  private void prepareTables() throws SQLException {
    long version = number("PRAGMA user_version");
    if (version > FORMAT_VERSION) {
      throw new SQLException("a newer Sluice wrote them, in format " + version);
    }
    try (Statement statement = connection.createStatement()) {
      if (version == 0) {
        // Removing a result must give its space back to the disk. This can only be chosen first.
        statement.executeUpdate("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL");
        atomically(
            () -> statement.executeUpdate(TABLES + "PRAGMA user_version = " + FORMAT_VERSION));
      }
    }
  }

  synchronized long totalBytes() throws SQLException {
    return number("SELECT coalesce(sum(bytes), 0) FROM results");
  }

  synchronized Optional<Entry> find(UUID id) throws SQLException {
    String sql =
        "SELECT bytes, stored_at, row_count, tail_first_row, schema, tail FROM results WHERE id = ?";
    try (PreparedStatement select = prepare(sql, id.toString());
        ResultSet row = select.executeQuery()) {
      return row.next()
          ? Optional.of(
              new Entry(
                  new Size(id, row.getLong(1)),
                  row.getLong(2),
                  row.getLong(3),
                  row.getLong(4),
                  row.getString(5),
                  row.getBytes(6)))
          : Optional.empty();
    }
  }

  synchronized Optional<Block> blockHolding(UUID id, long rowIndex) throws SQLException {
    String sql =
        "SELECT first_row, position, length FROM blocks WHERE id = ? AND first_row <= ?"
            + " ORDER BY first_row DESC LIMIT 1";
    try (PreparedStatement select = prepare(sql, id.toString(), rowIndex);
        ResultSet row = select.executeQuery()) {
      return row.next()
          ? Optional.of(new Block(row.getLong(1), row.getLong(2), row.getInt(3)))
          : Optional.empty();
    }
  }

  /** The oldest results that together take at least that much. */
  List<Size> oldest(long bytes) throws SQLException {
    return oldest(Long.MAX_VALUE, Integer.MAX_VALUE, bytes);
  }

  /** The oldest results, as far as the first that was stored after that time. */
  List<Size> storedUpTo(long time, int most) throws SQLException {
    return oldest(time, most, Long.MAX_VALUE);
  }

  private synchronized List<Size> oldest(long storedUpTo, int most, long bytes)
      throws SQLException {
    List<Size> oldest = new ArrayList<>();
    String sql = "SELECT id, bytes, stored_at FROM results ORDER BY sequence LIMIT ?";
    try (PreparedStatement select = prepare(sql, most);
        ResultSet row = select.executeQuery()) {
      for (long sum = 0; sum < bytes && row.next() && row.getLong(3) <= storedUpTo; ) {
        oldest.add(new Size(UUID.fromString(row.getString(1)), row.getLong(2)));
        sum += row.getLong(2);
      }
    }
    return oldest;
  }

  synchronized void add(Entry entry, List<Block> blocks) throws SQLException {
    String id = entry.size().id().toString();
    atomically(() -> {
      update(
          "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
          id,
          entry.size().bytes(),
          entry.storedAt(),
          entry.rows(),
          entry.tailFirstRow(),
          entry.schema(),
          entry.tail());
      for (Block block : blocks) {
        update(
            "INSERT INTO blocks VALUES (?, ?, ?, ?)",
            id,
            block.firstRow(),
            block.position(),
            block.length());
      }
    });
  }

  synchronized void remove(List<Size> results) throws SQLException {
    atomically(() -> {
      for (Size result : results) {
        update("DELETE FROM results WHERE id = ?", result.id().toString());
      }
    });
  }

  private void atomically(Change change) throws SQLException {
    update("BEGIN");
    try {
      change.make();
      update("COMMIT");
    } catch (SQLException | RuntimeException e) {
      try {
        update("ROLLBACK");
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  private void update(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      statement.executeUpdate();
    }
  }

  private long number(String sql) throws SQLException {
    try (PreparedStatement select = prepare(sql);
        ResultSet row = select.executeQuery()) {
      row.next();
      return row.getLong(1);
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  @Override
  public synchronized void close() throws SQLException {
    connection.close();
  }
}
