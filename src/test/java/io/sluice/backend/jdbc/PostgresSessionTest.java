package io.sluice.backend.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.backend.BackendSettings;
import io.sluice.backend.Workbench;
import io.sluice.backend.Workbench.Started;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions, and what one job leaves to the next, on a real PostgreSQL. */
class PostgresSessionTest {
  private static final String BUMP =
      "CREATE FUNCTION bump() RETURNS int AS 'INSERT INTO t VALUES (1) RETURNING 1' LANGUAGE sql";

  @RegisterExtension final PostgresBench postgres = new PostgresBench();
  private Workbench bench;

  @BeforeEach
  void open() {
    postgres.execute("CREATE TABLE t (a numeric)");
    bench = postgres.open();
  }

  @Test
  void jobsBeyondTheConnectionsWaitForOneAndCanBeCancelledMeanwhile() {
    String url = Postgres.shared().url(postgres.database);
    Workbench narrow =
        postgres.open(
            new BackendSettings.Jdbc(url, Postgres.USER, Postgres.PASSWORD, null, 3, 1),
            PostgresBench.PATIENT);
    Started holder = narrow.submit("SELECT pg_sleep(600)");
    postgres.awaitSleepers(1);
    Started withdrawn = narrow.submit("INSERT INTO t VALUES (1)");
    Started next = narrow.submit("INSERT INTO t VALUES (2)");

    withdrawn.execution().cancel();

    assertThat(withdrawn.end().orElseThrow().reason()).isEqualTo("stopped");
    assertThat(next.execution().outcome()).isNotDone();
    assertThat(postgres.column("SELECT pid " + postgres.sessions("true"))).hasSize(1);

    holder.execution().cancel();

    assertThat(next.end()).isEmpty();
    assertThat(narrow.rows("SELECT a::int FROM t")).containsExactly("2");
  }

  @Test
  void writesCommitAndCountTheirRows() {
    assertThat(bench.execute("INSERT INTO t SELECT generate_series(1, 100)")).isEqualTo(100);
    assertThat(bench.execute("UPDATE t SET a = 0 WHERE a > 30 RETURNING a")).isEqualTo(70);
    assertThat(bench.execute("DELETE FROM t WHERE a < 0")).isZero();
    assertThat(bench.execute("CREATE INDEX CONCURRENTLY ON t (a)")).isNull();
    assertThat(bench.execute("VACUUM t")).isNull();

    assertThat(postgres.column("SELECT count(*) FROM t WHERE a = 0")).containsExactly("70");
  }

  @Test
  void aWriteWhoseRowsCannotBeStoredIsRolledBack() {
    assertThat(bench.errorOf("INSERT INTO t VALUES ('NaN') RETURNING a").reason())
        .isEqualTo("invalidQuery");
    assertThat(postgres.column("TABLE t")).isEmpty();

    assertThat(bench.errorOf("BEGIN; INSERT INTO t VALUES ('NaN') RETURNING a; COMMIT").message())
        .contains("may have taken effect");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COPY (INSERT INTO t VALUES (1) RETURNING a) TO STDOUT",
        "INSERT INTO t VALUES (1); copy t to /* the client */ stdout",
        "COPY t FROM STDIN"
      })
  void aCopyToOrFromTheClientIsRefusedBeforeAnythingRuns(String sql) {
    assertThatThrownBy(() -> bench.execute(sql)).hasMessageContaining("own protocol");
    assertThat(postgres.column("TABLE t")).isEmpty();
  }

  @Test
  void aScriptRunsInOrderAndGivesItsLastRows() {
    postgres.execute(BUMP);

    assertThat(bench.rows("SELECT bump() FROM generate_series(1, 99); SELECT count(*) FROM t"))
        .containsExactly("99");
    assertThat(bench.rows("BEGIN; SELECT generate_series(1, 99); COMMIT")).hasSize(99);
    assertThat(bench.errorOf("DELETE FROM t; SELECT 1 / 0").message()).contains("division");
    assertThat(bench.errorOf("BEGIN; DELETE FROM t").message()).contains("left a transaction open");
    assertThat(postgres.column("TABLE t")).hasSize(99);
  }

  @Test
  void whatMayRunTwiceCannotWriteWhateverTheUrlSays() {
    postgres.execute(BUMP);
    String url = Postgres.shared().url(postgres.database) + "?readOnlyMode=ignore";
    bench = postgres.open(PostgresBench.settings(url, Postgres.USER), PostgresBench.PATIENT);

    assertThat(bench.plan("SELECT bump()").readOnly()).isTrue();
    assertThat(bench.errorOf("SELECT bump()").message()).contains("read-only", "BEGIN;");
    assertThat(postgres.column("TABLE t")).isEmpty();

    assertThat(bench.plan("BEGIN; SELECT bump(); COMMIT").readOnly()).isFalse();
    assertThat(bench.rows("BEGIN; SELECT bump(); COMMIT")).containsExactly("1");
    assertThat(postgres.column("TABLE t")).hasSize(1);
  }

  @Test
  void nothingOfOneJobsSessionReachesTheNext() {
    postgres.execute(
        """
        CREATE FUNCTION litter() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
          SET work_mem = '77MB'; CREATE TEMP TABLE scratch (); PERFORM pg_advisory_lock(1);
          LISTEN news; EXECUTE 'PREPARE p AS SELECT 1'; EXECUTE 'DECLARE c CURSOR WITH HOLD FOR SELECT 1';
          SET application_name = 'other'; SET ROLE pg_read_all_data; RETURN pg_backend_pid();
        END $$\
        """);
    String state =
        """
        SELECT current_user, current_setting('work_mem'), current_setting('application_name'),
          to_regclass('scratch'), ARRAY(SELECT pg_listening_channels()),
          ARRAY(SELECT name FROM pg_prepared_statements), ARRAY(SELECT name FROM pg_cursors WHERE is_holdable),
          ARRAY(SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())\
        """;
    List<String> clean = List.of("sluice,4MB,sluice,<null>,[],[],[],[]");

    List<String> session = bench.rows("INSERT INTO t SELECT litter() RETURNING a");
    assertThat(bench.rows(state)).isEqualTo(clean);
    assertThat(bench.errorOf("SELECT pg_advisory_lock(2), 1 / (random() * 0)::int")).isNotNull();
    assertThat(bench.rows(state)).isEqualTo(clean);
    assertThat(bench.rows("SELECT pg_backend_pid()")).as("one connection").isEqualTo(session);

    for (String sql :
        List.of("SET ROLE pg_read_all_data", "LISTEN news", "BEGIN; SELECT litter(); COMMIT")) {
      bench.execute(sql);
      assertThat(bench.rows(state)).isEqualTo(clean);
    }
    bench.execute("SELECT set_config('app.tenant', 'a', false)");
    assertThat(bench.rows("SELECT current_setting('app.tenant', true)")).containsExactly("<null>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT pg_sleep(600)",
        "SELECT pg_sleep(CASE n WHEN 5000 THEN 600 ELSE 0 END) FROM generate_series(1, 5000) n",
        "INSERT INTO t SELECT 1 FROM pg_sleep(600)",
        "DO 'BEGIN INSERT INTO t VALUES (1); PERFORM pg_sleep(600); END'"
      })
  void cancellingEndsTheStatementAndItsConnection(String sql) {
    Started query = bench.submit(sql);
    postgres.awaitSleepers(1);
    List<String> session = postgres.column("SELECT pid " + postgres.sessions("true"));

    query.execution().cancel();

    assertThat(query.end().orElseThrow().reason()).isEqualTo("stopped");
    assertThat(postgres.column("SELECT pid " + postgres.sessions("state = 'active'"))).isEmpty();
    assertThat(postgres.column("TABLE t")).isEmpty();
    assertThat(bench.rows("SELECT pg_backend_pid()")).isNotEqualTo(session);
  }

  @Test
  void aCancelledWriteSucceedsExactlyIfItCommitted() {
    Started write =
        bench.submit(
            "DO 'BEGIN PERFORM pg_sleep(600); EXCEPTION WHEN query_canceled THEN INSERT INTO t VALUES (1); END'");
    postgres.awaitSleepers(1);

    write.execution().cancel();

    // The cancellation is repeated, so it may catch the INSERT too. The two must agree.
    assertThat(write.end().isEmpty()).isEqualTo(postgres.column("TABLE t").size() == 1);
  }

  @Test
  void aStatementThatIgnoresItsCancellationIsCutOffAndSaysSo() {
    Workbench impatient =
        postgres.open(
            PostgresBench.settings(Postgres.shared().url(postgres.database), Postgres.USER),
            new Database.Patience(Child.PATIENCE, Duration.ofMillis(-1)));
    Started write = impatient.submit("DO 'BEGIN PERFORM pg_sleep(600); END'");
    postgres.awaitSleepers(1);

    write.execution().cancel();

    assertThat(write.end().orElseThrow().message()).contains("outcome is unknown");
    postgres.column("SELECT pg_terminate_backend(pid) " + postgres.sessions("true"));
  }

  @Test
  void closingCancelsWhatRuns() {
    bench.submit("SELECT pg_sleep(600)");
    postgres.awaitSleepers(1);

    bench.backend.close();

    postgres.awaitSleepers(0);
  }
}
