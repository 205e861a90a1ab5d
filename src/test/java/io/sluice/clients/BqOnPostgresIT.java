package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Peek;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** {@code bq} and plain HTTP, the jar with a small heap, and a real PostgreSQL. */
class BqOnPostgresIT {
  private static final String PROJECT = "/bigquery/v2/projects/alpha";
  private static final String BACKEND = "backend: {url: '%s', max_concurrency: 4}";

  @TempDir static Path home;
  private static String database;
  private static SluiceJar sluice;

  @BeforeAll
  static void serve() {
    database = Postgres.shared().newDatabase();
    ProcessBuilder command = command(home, Postgres.shared().urlWithCredentials(database));
    command.command().addAll(1, List.of("-Xmx96m", "-Duser.timezone=Asia/Kathmandu"));
    sluice = SluiceJar.start(command);
  }

  @AfterAll
  static void stop() {
    if (sluice != null) {
      try (SluiceJar ending = sluice) {
        assertThat(ending.api().get("/metrics").body() + ending.child().output())
            .doesNotContain(Postgres.PASSWORD);
      }
    }
  }

  @Test
  void bqWritesReadsAndCancels() {
    Bq bq = new Bq(new Sandbox(sluice.url(), home));
    query("CREATE TABLE orders (id int, tags text[], at timestamptz)").ok();

    assertThat(
            bq.query(
                "--quiet",
                "INSERT INTO orders VALUES (1, '{a}', '2024-01-31 12:00'), (2, '{}', NULL)"))
        .contains("Number of affected rows: 2");
    assertThat(
            bq.query(
                "--format=json --parameter=id:INT64:1",
                "SELECT *, $$it's$$::text t FROM orders WHERE id = @id"))
        .contains(
            "[{\"at\":\"2024-01-31 12:00:00\",\"id\":\"1\",\"t\":\"it's\",\"tags\":[\"a\"]}]");

    bq.query("--nosync --job_id=long", "SELECT pg_sleep(600)");
    await().atMost(Child.PATIENCE).until(() -> sleepers() == 1);
    bq.cancel("long");

    assertThat(sleepers()).isZero();
    assertThat(
            sluice
                .api()
                .get(PROJECT + "/jobs/long")
                .ok()
                .at("/status/errorResult/reason")
                .asString())
        .isEqualTo("stopped");
  }

  @Test
  void onlyBigQuerysViewsAndAdminDdlStayWithSluice() {
    assertThat(
            cell("SELECT table_name FROM information_schema.tables WHERE table_name = 'pg_class'"))
        .isEqualTo("pg_class");
    assertThat(cell("SELECT $$INFORMATION_SCHEMA.JOBS$$")).isEqualTo("INFORMATION_SCHEMA.JOBS");
    assertThat(cell("SELECT $q$; DROP RESERVATION x; $q$")).contains("DROP RESERVATION");

    query("# it's ours\nCREATE RESERVATION `alpha.region-us.r` OPTIONS (slot_capacity = 50)").ok();
    assertThat(cell("SELECT reservation_name FROM `region-us`.INFORMATION_SCHEMA.RESERVATIONS"))
        .isEqualTo("r");
  }

  @Test
  void aResultLargerThanTheHeapStreams() {
    String sql = "SELECT n, repeat('x', 120) FROM generate_series(1, 1000000) n";
    String results = PROJECT + "/queries/" + query(sql).ok().at("/jobReference/jobId").asString();

    JsonNode last =
        await()
            .atMost(Child.PATIENCE)
            .until(
                () -> sluice.api().get(results + "?startIndex=999999").ok(),
                page -> page.get("jobComplete").asBoolean());

    assertThat(last.at("/rows/0/f/0/v").asString()).isEqualTo("1000000");
    assertThat(
            query("SELECT repeat('x', 5000000) FROM generate_series(1, 99)")
                .json()
                .at("/error/errors/0/reason")
                .asString())
        .isEqualTo("responseTooLarge");
  }

  @Test
  void afterACrashAReadRunsAgainAndAWriteDoesNot(@TempDir Path other) throws SQLException {
    Postgres.shared().execute(database, "CREATE TABLE gate (); CREATE TABLE log ()");
    ProcessBuilder command = command(other, Postgres.shared().urlWithCredentials(database));
    try (java.sql.Connection holder = Postgres.shared().connect(database);
        Statement lock = holder.createStatement();
        SluiceJar first = SluiceJar.start(command)) {
      lock.execute("BEGIN; LOCK gate");
      insert(first, "read", "SELECT count(*) FROM gate");
      insert(first, "write", "SELECT 1; INSERT INTO log DEFAULT VALUES; COMMIT; TABLE gate");
      await().atMost(Child.PATIENCE).until(() -> sessions("wait_event_type = 'Lock'") == 2);
    }

    try (SluiceJar second = SluiceJar.start(command)) {
      assertThat(
              second
                  .api()
                  .get(PROJECT + "/queries/read?timeoutMs=30000")
                  .ok()
                  .at("/rows/0/f/0/v")
                  .asString())
          .isEqualTo("0");
      assertThat(second.api().get(PROJECT + "/queries/write").body())
          .contains("outcome is unknown");
    }
    assertThat(cell("SELECT count(*) FROM log")).isEqualTo("1");
  }

  @Test
  void aResultThatIsNotOnThisInstanceIsAnErrorAndAWriteStaysASuccess(@TempDir Path other)
      throws IOException {
    query("CREATE TABLE kept (n int)").ok();
    ProcessBuilder command = command(other, Postgres.shared().urlWithCredentials(database));
    try (SluiceJar first = SluiceJar.start(command)) {
      insert(first, "read", "SELECT 1");
      insert(first, "write", "INSERT INTO kept VALUES (1)");
      assertThat(first.api().get(PROJECT + "/queries/read").ok().has("rows")).isTrue();
      assertThat(first.api().get(PROJECT + "/queries/write").ok().get("numDmlAffectedRows").asInt())
          .isOne();
    }
    Files.move(other.resolve("data/results"), other.resolve("elsewhere"));

    try (SluiceJar second = SluiceJar.start(command)) {
      for (String path :
          List.of(
              "/queries/read",
              "/queries/read?maxResults=0",
              "/datasets/_sluice_results/tables/read/data")) {
        Api.Answer answer = second.api().get(PROJECT + path);
        assertThat(answer.status()).isEqualTo(404);
        assertThat(answer.body()).contains("another instance ran the job");
      }
      assertThat(second.api().get(PROJECT + "/queries/write").ok().has("numDmlAffectedRows"))
          .isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://me:%s@127.0.0.1/db",
        "jdbc:postgresql://127.0.0.1/too/many?password=%s",
        "jdbc:unknown://127.0.0.1/db?password=%s",
        "postgresql://me:%s@127.0.0.1/db"
      })
  void aWrongUrlStopsTheStartWithoutShowingItsPassword(String url, @TempDir Path other) {
    try (Child child = Child.start(command(other, url.formatted(Postgres.PASSWORD)))) {
      assertThat(child.awaitExit()).isNotZero();
      assertThat(child.output()).contains("backend.url").doesNotContain(Postgres.PASSWORD, "\tat ");
    }
  }

  private static ProcessBuilder command(Path folder, String url) {
    ProcessBuilder command = SluiceJar.serveCommand(folder, BACKEND.formatted(url), 0);
    command.command().add("--log-level=debug");
    return command;
  }

  private static int sleepers() {
    return sessions("wait_event = 'PgSleep'");
  }

  private static int sessions(String condition) {
    String sql = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND ";
    return Peek.column(Postgres.shared(), database, sql + condition).size();
  }

  private static void insert(SluiceJar service, String id, String sql) {
    String job = "{'jobReference':{'jobId':'%s'},'configuration':{'query':{'query':'%s'}}}";
    service.api().post(PROJECT + "/jobs", job.formatted(id, sql)).ok();
  }

  private static Api.Answer query(String sql) {
    String text = JsonNodeFactory.instance.stringNode(sql).toString().replace("'", "\\u0027");
    return sluice
        .api()
        .post(
            PROJECT + "/queries", "{'query':%s,'maxResults':1,'timeoutMs':30000}".formatted(text));
  }

  private static String cell(String sql) {
    return query(sql).ok().at("/rows/0/f/0/v").asString();
  }
}
