package io.sluice.backend;

import io.sluice.sql.DuckDb;
import io.sluice.sql.Translation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import java.util.regex.Pattern;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;

/** One translated query on a DuckDB, with the id under which its rows are to be stored. */
public record DuckQuery(Translation translation, UUID resultId) {
  private static final Pattern GENERATED_SQL =
      Pattern.compile(" (?:in expression|when casting from source column) .*", Pattern.DOTALL);
  private static final String SHAPE =
      "SELECT json_array_length(json_serialize_sql(?::VARCHAR), '$.statements')";

  /**
   * Runs it and streams its rows into a result, on a thread from {@link DuckDb#newThread}.
   *
   * @throws QueryFailure and then nothing is stored
   */
  public void store(DuckInstance duckDb, Results results, Cancellation cancellation) {
    try (DuckDBConnection connection = duckDb.connect();
        ResultWriter writer = results.write(resultId, translation.columns())) {
      cancellation.during(
          () -> DuckDriver.interrupt(connection), () -> copy(connection, writer, cancellation));
      writer.commit();
    } catch (SQLException e) {
      cancellation.check();
      throw failureOf(e, duckDb);
    }
  }

  private void copy(DuckDBConnection connection, ResultWriter writer, Cancellation cancellation)
      throws SQLException {
    DuckRows rows = new DuckRows(translation.columns());
    String sql = rows.select(translation.sql());
    requireOneSelect(connection, sql);
    try (PreparedStatement statement =
            new Translation(sql, translation.values(), translation.columns()).prepare(connection);
        DuckDBChunkedResult result = statement.unwrap(DuckDBPreparedStatement.class).query()) {
      while (result.nextChunk()) {
        DuckDBDataChunkReader chunk = result.chunk();
        for (int row = 0; row < chunk.rowCount(); row++) {
          cancellation.check();
          writer.add(rows.read(chunk, row));
        }
      }
      DuckDriver.checkComplete(result);
    }
    // An interrupted stream ends as if it were complete.
    cancellation.check();
  }

  /**
   * A second line behind the translator. Readable folders are writable too, and preparing several
   * statements runs all but the last. Without a semicolon there can be only the one.
   */
  private static void requireOneSelect(Connection connection, String sql) throws SQLException {
    if (sql.indexOf(';') < 0) {
      return;
    }
    try (PreparedStatement shape = connection.prepareStatement(SHAPE)) {
      shape.setString(1, sql);
      try (ResultSet statements = shape.executeQuery()) {
        if (!statements.next() || statements.getLong(1) != 1) {
          throw QueryFailure.invalidQuery("Only a single SELECT statement can run here.");
        }
      }
    }
  }

  /** What to tell the user of a failure in DuckDB. */
  public static QueryFailure failureOf(SQLException failure, DuckInstance duckDb) {
    String message = String.valueOf(failure.getMessage());
    if (message.contains(DuckInstance.SPILL_LIMIT) && message.startsWith("Out of Memory Error")) {
      return QueryFailure.crowdedOut(
          "it needs more than the backend's memory and the disk space that is left to spill to.");
    }
    if (message.startsWith("IO Error") && message.contains("No space left")) {
      return QueryFailure.resourcesExceeded("the service's disk is full.");
    }
    if (message.startsWith("Out of Memory Error")) {
      return QueryFailure.crowdedOut(
          "it needs more memory than the backend has, even when it runs alone.");
    }
    if (message.startsWith(DuckRows.TOO_LARGE)) {
      return StoredRows.rowTooLarge();
    }
    String explanation = GENERATED_SQL.matcher(DuckDb.explain(failure)).replaceFirst("");
    return QueryFailure.invalidQuery(duckDb.withoutPaths(explanation));
  }
}
