package io.sluice.backend.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.backend.BackendSettings;
import io.sluice.backend.Workbench;
import io.sluice.backend.Workbench.Started;
import io.sluice.model.JobError;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real PostgreSQL that is crowded, down or restarting. */
class PostgresTroubleTest {
  @RegisterExtension final PostgresBench postgres = new PostgresBench();

  @Test
  void tooManyConnectionsLowerTheLimitAndFailNoJob() {
    String role = postgres.database + "_user";
    postgres.execute(
        "CREATE ROLE %1$s LOGIN CONNECTION LIMIT 3 PASSWORD '%2$s'; CREATE TABLE t (a int); GRANT ALL ON t TO %1$s"
            .formatted(role, Postgres.PASSWORD));
    Workbench bench =
        postgres.open(
            PostgresBench.settings(Postgres.shared().url(postgres.database), role),
            PostgresBench.PATIENT);
    bench.execute("SELECT 1");

    List<Started> writes =
        IntStream.range(0, 8)
            .mapToObj(i -> bench.submit("INSERT INTO t SELECT " + i + " FROM pg_sleep(0.3)"))
            .toList();

    assertThat(writes).allSatisfy(write -> assertThat(write.end()).isEmpty());
    assertThat(postgres.column("TABLE t")).hasSize(8).doesNotHaveDuplicates();
    assertThat(Collections.min(bench.limits)).isLessThan(8);
  }

  @Test
  void outOfMemoryRunsAReadAgainAndAWriteOnlyOnce() {
    postgres.execute(
        """
        CREATE TABLE t (a int); CREATE SEQUENCE writes;
        CREATE FUNCTION greedy() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
          IF EXISTS (SELECT %s) THEN
            RAISE 'out of memory' USING ERRCODE = 'out_of_memory';
          END IF;
          RETURN 1;
        END $$\
        """
            .formatted(postgres.sessions("wait_event = 'PgSleep'")));
    Workbench bench = postgres.open();
    Started neighbour = bench.submit("SELECT pg_sleep(600)");
    postgres.awaitSleepers(1);

    Started read = bench.submit("SELECT greedy()");
    await()
        .atMost(Child.PATIENCE)
        .until(() ->
            !postgres.column("SELECT pid " + postgres.sessions("query = 'DISCARD ALL'")).isEmpty());
    neighbour.execution().cancel();
    assertThat(read.end()).isEmpty();
    assertThat(bench.limits).containsExactly(8, 1);

    Workbench other = postgres.open();
    other.submit("SELECT pg_sleep(600)");
    postgres.awaitSleepers(1);
    assertThat(other.errorOf("INSERT INTO t SELECT nextval('writes') + greedy()").reason())
        .isEqualTo("resourcesExceeded");
    assertThat(postgres.column("SELECT last_value, is_called FROM writes")).containsExactly("1");
    assertThat(other.limits).containsExactly(8, 1);
  }

  @Test
  void aLostConnectionSaysWhetherTheStatementMayHaveCommitted() {
    postgres.execute("CREATE TABLE t (a int)");
    Workbench bench = postgres.open();
    Started inTransaction = bench.submit("INSERT INTO t SELECT 1 FROM pg_sleep(600)");
    Started onItsOwn = bench.submit("INSERT INTO t VALUES (2); COMMIT; SELECT pg_sleep(600)");
    postgres.awaitSleepers(2);

    postgres.column("SELECT pg_terminate_backend(pid) " + postgres.sessions("true"));

    assertThat(inTransaction.end().orElseThrow().reason()).isEqualTo("backendUnavailable");
    assertThat(onItsOwn.end().orElseThrow().message()).contains("outcome is unknown");
    assertThat(bench.rows("TABLE t")).containsExactly("2");
  }

  @Test
  void jobsRideOutARestartOrFailClearlyAndThenRecover() {
    try (Postgres server = Postgres.start("fsync=off")) {
      BackendSettings.Jdbc settings = PostgresBench.settings(server.url("postgres"), Postgres.USER);
      Workbench patient = postgres.open(settings, PostgresBench.PATIENT);
      patient.execute("SELECT 1");
      server.stop();

      Workbench hasty =
          postgres.open(settings, new Database.Patience(Duration.ZERO, Duration.ZERO));
      JobError error = hasty.errorOf("CREATE TABLE t ()");
      Started waiting = patient.submit("CREATE TABLE t ()");
      Started cancelled = patient.submit("SELECT 1");
      cancelled.execution().cancel();
      assertThat(cancelled.end().orElseThrow().reason()).isEqualTo("stopped");
      server.startAgain();

      assertThat(error.reason()).isEqualTo("backendUnavailable");
      assertThat(error.message()).startsWith("Cannot connect to the backend:").contains("refused");
      assertThat(waiting.end()).isEmpty();
      assertThat(hasty.rows("SELECT count(*) FROM t")).containsExactly("0");
    }
  }

  @Test
  void aWrongPasswordFailsAtOnce() {
    BackendSettings.Jdbc wrong =
        new BackendSettings.Jdbc(
            Postgres.shared().url(postgres.database), Postgres.USER, "mistaken", null, 1, 1);

    assertThat(postgres.open(wrong, PostgresBench.PATIENT).errorOf("SELECT 1").message())
        .contains("password authentication failed");
  }
}
