package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Column;
import io.sluice.model.JobError;
import io.sluice.model.SqlType;
import io.sluice.sql.DuckDb;
import io.sluice.sql.Translation;
import io.sluice.threads.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The second line of defence: SQL that the translator would never write. */
class DuckInstanceTest {
  @TempDir Path home;
  private Results results;
  private DuckInstance duckDb;

  @BeforeEach
  void open() throws IOException {
    home = home.toRealPath();
    Path datasets = Files.createDirectories(home.resolve("datasets"));
    Files.writeString(datasets.resolve("inside.txt"), "inside");
    Files.writeString(home.resolve("outside.txt"), "outside");
    results = Results.open(home, InstantSource.system(), Results.Limits.DEFAULT);
    duckDb = new DuckInstance(256_000_000, home.resolve("spill"), List.of(datasets));
  }

  @AfterEach
  void close() {
    duckDb.close();
    results.close();
  }

  @Test
  void readsInsideItsFolder() {
    assertThat(run("SELECT content FROM read_text('HOME/datasets/inside.txt')")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT content FROM read_text('HOME/outside.txt')",
        "SELECT content FROM read_text('HOME/datasets/../outside.txt')",
        "SELECT size FROM read_blob('HOME/results/index.db')",
        "SELECT file FROM glob('HOME/*')",
        "COPY (SELECT 1) TO 'HOME/outside.txt'",
        "ATTACH 'HOME/other.db'",
        "LOAD 'HOME/outside.duckdb_extension'",
        "SET enable_external_access = true",
        "SET lock_configuration = false",
        "SET memory_limit = '100GB'",
        "SET GLOBAL TimeZone = 'Asia/Tokyo'",
      })
  void reachesNoOtherFileAndNoSetting(String sql) throws SQLException {
    try (Connection connection = duckDb.connect();
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute(sql.replace("HOME", home.toString())))
          .hasMessageFindingMatch("Permission Error|has been locked");
    }
  }

  @Test
  void reachesNoNetwork() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "http://127.0.0.1:" + server.getLocalPort() + "/t.csv";
      assertThat(run("SELECT content FROM read_text('" + url + "')"))
          .get()
          .asString()
          .contains("disabled");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COPY (SELECT 1) TO 'HOME/datasets/new.csv'",
        "SELECT 1) a(c0)); COPY (SELECT 1) TO 'HOME/datasets/new.csv'; SELECT 1 FROM (FROM (FROM x",
        "WITH x AS (COPY (SELECT 1) TO 'HOME/datasets/new.csv') SELECT 1",
      })
  void runsNothingButOneSelect(String sql) {
    assertThat(run(sql)).isPresent();
    assertThat(home.resolve("datasets/new.csv")).doesNotExist();
  }

  @Test
  void cannotSwitchOnTheLogOfOtherQueries() {
    assertThat(run("SELECT 1 FROM enable_logging()")).isPresent();
  }

  /** The message with which the SQL fails. */
  private Optional<String> run(String sql) {
    Translation untranslated =
        new Translation(
            sql.replace("HOME", home.toString()),
            List.of(),
            List.of(new Column("c", SqlType.Scalar.STRING)));
    DuckQuery query = new DuckQuery(untranslated, UUID.randomUUID());
    try (QueryRunner runner = new QueryRunner(1, Daemons.named("test", DuckDb::newThread))) {
      return runner
          .start(cancellation -> query.store(duckDb, results, cancellation), true)
          .outcome()
          .join()
          .map(JobError::message);
    }
  }
}
