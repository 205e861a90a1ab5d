package io.sluice.testing;

import io.sluice.sql.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** Writes Parquet files for tests. */
public final class Parquet {
  private Parquet() {}

  /** Writes the rows of a query in DuckDB's own dialect. */
  public static void write(Path file, String query) {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement copy = duckDb.createStatement()) {
      Files.createDirectories(file.getParent());
      copy.execute(
          "COPY (%s) TO %s (FORMAT parquet)".formatted(query, DuckDb.string(file.toString())));
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
