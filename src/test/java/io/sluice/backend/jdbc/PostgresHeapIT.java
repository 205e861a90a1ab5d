package io.sluice.backend.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever PostgreSQL sends, a service with a small heap lives on. */
class PostgresHeapIT {
  private static SluiceJar sluice;

  @BeforeAll
  static void serve(@TempDir Path home) {
    Postgres server = Postgres.shared();
    String database = server.newDatabase();
    // Notices would flood the server's log too.
    server.execute(database, "ALTER DATABASE " + database + " SET log_min_messages = error");
    String configuration =
        "backend: {url: '%s', max_concurrency: 1}".formatted(server.urlWithCredentials(database));
    ProcessBuilder command = SluiceJar.serveCommand(home, configuration, 0);
    command.command().add(1, "-Xmx192m");
    sluice = SluiceJar.start(command);
  }

  @AfterAll
  static void stop() {
    if (sluice != null) {
      sluice.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT generate_series(1, 5000000); SELECT 1                    | tenth of the service's heap
          BEGIN; SELECT NULL FROM (SELECT generate_series(1, 9000000)) t; COMMIT | tenth of the service's heap
          SELECT array_fill(1, ARRAY[5000000])                            | tenth of the service's heap
          SELECT a, a, a, a, a, a, a, a, a, a, a, a, a, a, a FROM array_fill(1, ARRAY[80000]) a | at most 16 MB
          DO $$BEGIN LOOP RAISE INFO USING MESSAGE = 1; END LOOP; END$$   | tenth of the service's heap
          """)
  void tooMuchAtOnceFailsThatJobAlone(String sql, String cause) {
    assertThat(query(sql).body()).contains(cause);
    assertThat(query("SELECT 7").ok().at("/rows/0/f/0/v").asString()).isEqualTo("7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DO $$BEGIN FOR i IN 1..400000 LOOP RAISE NOTICE USING MESSAGE = i; END LOOP; END$$ | 0
          SELECT generate_series(1, 500000)                               | 500000
          SELECT ARRAY[repeat(concat(chr(34), chr(44)), 200000)]               | 1
          """)
  void whatNeedNotBeHeldSucceeds(String sql, String rows) {
    assertThat(query(sql).ok().path("totalRows").asString()).isEqualTo(rows);
  }

  private static Api.Answer query(String sql) {
    return sluice
        .api()
        .post(
            "/bigquery/v2/projects/alpha/queries",
            "{'query': '%s', 'useLegacySql': false, 'maxResults': 1, 'timeoutMs': 100000}"
                .formatted(sql));
  }
}
