package io.sluice.backend;

import io.sluice.model.Refusal;
import io.sluice.sql.DuckDb;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * An in-memory DuckDB for translated SQL. It opens on first use, and is then locked: whatever SQL
 * reaches it can change no setting but the size of its spill, load no extension, and reach no
 * network and no file outside the folders that it was given.
 */
public final class DuckInstance implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(DuckInstance.class.getName());

  // More than the store needs for new jobs, and less than results leave, so that those go first.
  private static final long SPARE_DISK_BYTES = 192L << 20;

  static final String SPILL_LIMIT = "max_temp_directory_size";

  private final long memoryLimitBytes;
  private final @Nullable Path spill;
  private final List<Path> readable;
  private @Nullable DuckDBConnection root;
  private boolean closed;

  /**
   * @param spill a folder of this instance's own, for what does not fit in memory; null to fail
   *     instead
   */
  public DuckInstance(long memoryLimitBytes, @Nullable Path spill, List<Path> readable) {
    this.memoryLimitBytes = memoryLimitBytes;
    this.spill = spill == null ? null : spill.toAbsolutePath().normalize();
    this.readable = List.copyOf(readable);
  }

  /** A connection of the caller's own, to be closed after one query. */
  public synchronized DuckDBConnection connect() throws SQLException {
    if (closed) {
      throw new Refusal(Refusal.Kind.UNAVAILABLE, "The service is stopping.");
    }
    if (root == null) {
      root = open();
    }
    // The disk may have filled since the last query. A limit cannot fall below what is in use.
    if (spill != null && filesIn(spill).isEmpty()) {
      try (Statement statement = root.createStatement()) {
        statement.execute("SET %s = '%sB'".formatted(SPILL_LIMIT, roomIn(spill) / 2));
      }
    }
    return root.duplicate();
  }

  /** How many bytes DuckDB may still write to that folder's disk. */
  public static long roomIn(Path folder) {
    return Math.max(0, folder.toFile().getUsableSpace() - SPARE_DISK_BYTES);
  }

  /** Takes this machine's paths out of a message. */
  String withoutPaths(String message) {
    String text = spill == null ? message : message.replace(spill.toString(), "");
    for (Path folder : readable) {
      text = text.replace(folder + folder.getFileSystem().getSeparator(), "");
    }
    return text;
  }

  private DuckDBConnection open() throws SQLException {
    Properties options = new Properties();
    options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    options.setProperty("autoinstall_known_extensions", "false");
    options.setProperty("autoload_known_extensions", "false");
    options.setProperty("allow_persistent_secrets", "false");
    // It holds no data that an internal error could have damaged, so one query's need not end all.
    options.setProperty("disable_database_invalidation", "true");
    options.setProperty("memory_limit", memoryLimitBytes + "B");
    options.setProperty("temp_directory", spill == null ? "" : spill.toString());
    if (spill != null) {
      clear(spill);
    }
    Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", options);
    NativeLibraries.unlinkLoaded();
    try (Statement statement = connection.createStatement()) {
      for (String setting : DuckDb.SETUP) {
        statement.execute(setting);
      }
      statement.execute(
          readable.stream()
              .map(folder -> DuckDb.string(folder.toString()))
              .collect(Collectors.joining(", ", "SET allowed_directories = [", "]")));
      // A cached block would outlive a file that is replaced within its clock's resolution.
      statement.execute("SET enable_external_file_cache = false");
      statement.execute("SET enable_external_access = false");
      statement.execute("SET allowed_configs = ['" + SPILL_LIMIT + "']");
      statement.execute("SET lock_configuration = true");
      return connection.unwrap(DuckDBConnection.class);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Removes what a crash left. */
  private static void clear(Path spill) {
    filesIn(spill).forEach(file -> file.toFile().delete());
  }

  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
      return files.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (root != null) {
        root.close();
      }
    } catch (SQLException e) {
      LOG.log(System.Logger.Level.WARNING, "Cannot close DuckDB: " + e);
    }
  }
}
