package io.sluice.views;

import io.sluice.backend.DuckInstance;
import io.sluice.model.JobKey;
import io.sluice.model.ProjectId;
import io.sluice.sql.DuckDb;
import io.sluice.store.Feed;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;

/**
 * The history's file and the feed that fills it. After any failure, close it and open another,
 * which goes on from what was committed. Confined to one thread.
 */
final class Replica implements AutoCloseable {
  private final DuckDBConnection connection;
  private final Feed feed;
  private CatalogHistory catalog = CatalogHistory.EMPTY;
  private long pulls;
  private long prunedBefore;

  private Replica(DuckDBConnection connection, Feed feed) {
    this.connection = connection;
    this.feed = feed;
  }

  static Replica open(DuckInstance duckDb, Path file, Supplier<Feed> feeds) throws SQLException {
    DuckDBConnection connection = duckDb.connect();
    Replica replica = null;
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "ATTACH IF NOT EXISTS %s AS history".formatted(DuckDb.string(file.toString())));
      statement.execute("USE history; " + ViewDefinition.read("history.sql"));
      replica = new Replica(connection, feeds.get());
      if (!resume(statement, replica.feed)) {
        statement.execute("DELETE FROM finished");
      }
      return replica;
    } catch (SQLException | RuntimeException e) {
      if (replica == null) {
        connection.close();
      } else {
        replica.close();
      }
      throw e;
    }
  }

  private static boolean resume(Statement statement, Feed feed) throws SQLException {
    try (ResultSet last =
        statement.executeQuery(
            """
            SELECT (SELECT min(position) FROM finished), position, project, job_id, epoch_ms(created_at)
            FROM finished WHERE position = (SELECT max(position) FROM finished)\
            """)) {
      if (!last.next()) {
        return true;
      }
      JobKey key = new JobKey(new ProjectId(last.getString(3)), last.getString(4));
      long createdAt = last.getLong(5);
      return feed.resume(
          last.getLong(1),
          last.getLong(2),
          status -> status.job().key().equals(key) && status.job().createdAt() == createdAt);
    }
  }

  /** Reads every stored value, each block of which DuckDB checks against its checksum. */
  static void readEverything(DuckInstance duckDb) throws SQLException {
    try (Connection reader = duckDb.connect();
        Statement statement = reader.createStatement()) {
      for (String table : List.of("finished", "unfinished", "reservation_log", "assignment_log")) {
        // Into a table, since a streamed result hides the cause of a failure.
        statement.execute(
            "CREATE OR REPLACE TEMP TABLE sums AS SELECT max(hash(COLUMNS(*))) FROM history.main."
                + table);
      }
    }
  }

  Feed.Pulled pull(long roomBytes) throws SQLException {
    try (Loader loader = new Loader(connection, catalog, ++pulls, roomBytes)) {
      Feed.Pulled pulled = feed.pull(loader);
      if (pulled.oldest() != prunedBefore) {
        loader.prune(pulled.oldest());
        prunedBefore = pulled.oldest();
      }
      catalog = loader.commit();
      return pulled;
    }
  }

  CatalogHistory catalog() {
    return catalog;
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      feed.close();
    }
  }
}
