package io.sluice.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;

/** An SQLite database, owned by whoever holds its data folder. */
final class SqliteDatabase implements Database {
  private static final int WAL_KEPT_BYTES = 32 << 20;

  private final DataFolder folder;

  SqliteDatabase(DataFolder folder) {
    this.folder = folder;
  }

  @Override
  public Connection connect() throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    // On macOS a plain fsync does not reach the disk.
    config.enableFullSync(true);
    config.setJournalSizeLimit(WAL_KEPT_BYTES);
    config.setGetGeneratedKeys(false);
    // As a URI, so that a question mark in the folder's name is not read as an option.
    Connection connection = config.createConnection("jdbc:sqlite:" + folder.sqliteFile().toUri());
    connection.setAutoCommit(false);
    return connection;
  }

  @Override
  public String rowKeyType() {
    return "INTEGER";
  }

  @Override
  public long usedBytes(Session session) throws SQLException {
    return session.number(
        "SELECT (page_count - freelist_count) * page_size"
            + " FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
  }

  @Override
  public int deleteFinished(Session session, String condition, Object... values)
      throws SQLException {
    return session.update("DELETE FROM finished_jobs WHERE " + condition, values);
  }

  @Override
  public long freeBytes(Session session) throws SQLException, IOException {
    long onDisk = folder.freeBytes();
    long inFile =
        session.number(
            "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size");
    // The file never shrinks, so its free pages count; but a write reaches them through the log.
    return onDisk + Math.min(inFile, onDisk);
  }

  @Override
  public String describe() {
    return folder.sqliteFile().toString();
  }

  @Override
  public void close() {
    folder.close();
  }
}
