package io.sluice.store;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;

/** An SQLite database in a data folder, which a file lock keeps to one process. */
final class SqliteFolder implements Database {
  private static final int WAL_KEPT_BYTES = 32 << 20;

  private final Path folder;
  private final FileChannel lock;

  // Found once, since finding it takes a file descriptor, and under load there may be none.
  private final FileStore disk;

  private SqliteFolder(Path folder, FileChannel lock, FileStore disk) {
    this.disk = disk;
    this.folder = folder;
    this.lock = lock;
  }

  static SqliteFolder lock(Path data) {
    Path folder = data.toAbsolutePath().normalize();
    try {
      Files.createDirectories(folder);
      FileStore disk = Files.getFileStore(folder);
      FileChannel channel =
          FileChannel.open(
              folder.resolve("sluice.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(channel)) {
        channel.close();
        throw new Refusal(
            Refusal.Kind.FAILED_PRECONDITION,
            "The data folder %s is in use by another Sluice process. Stop it, or choose another folder with --data."
                .formatted(folder));
      }
      return new SqliteFolder(folder, channel, disk);
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          "Cannot write to the data folder %s: %s. Choose another with --data."
              .formatted(folder, cause(e)));
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }

  // The JDK gives these two no reason, only a path.
  private static String cause(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is not a folder";
    }
    return e instanceof FileSystemException failure && failure.getReason() != null
        ? failure.getReason()
        : e.toString();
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
    Connection connection = config.createConnection("jdbc:sqlite:" + file().toUri());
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
  public long freeBytes() throws IOException {
    return disk.getUsableSpace();
  }

  @Override
  public String describe() {
    return file().toString();
  }

  private Path file() {
    return folder.resolve("sluice.db");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
