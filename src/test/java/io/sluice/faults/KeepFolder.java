package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.JobState;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Not a test: writes the {@link KeptFolder} of the jar's format. See docs/testing.md. */
class KeepFolder {
  private static final String RESERVATIONS = "/v1/projects/admin/locations/US/reservations";
  private static final String LABELS = "'labels': {'team': 'données', 'empty': ''}";
  private static final String REPEATABLE_LEASE =
      "{'jobId': 'pending', 'requestId': 'once', 'priority': 'BATCH', 'ttlMs': 3600000}";
  private static final String PARAMETERS =
      """
      'parameterMode': 'NAMED', 'queryParameters': [
        {'name': 'n', 'parameterType': {'type': 'INT64'}, 'parameterValue': {'value': '41'}},
        {'name': 'words', 'parameterType': {'type': 'ARRAY', 'arrayType': {'type': 'STRING'}},
         'parameterValue': {'arrayValues': [{'value': 'a'}, {'value': 'ß'}]}}]\
      """;
  private static final String EVERY_TYPE =
      """
      SELECT 1 AS i, 1.5 AS f, NUMERIC '1.25' AS n, TRUE AS b, 'é😀' AS s, b'bytes' AS y,
        DATE '2020-01-02' AS d, TIME '03:04:05' AS t, DATETIME '2020-01-02 03:04:05' AS dt,
        TIMESTAMP '2020-01-02 03:04:05.678901' AS ts, INTERVAL 3 DAY AS iv,
        [STRUCT(1 AS x, ['y'] AS ys)] AS nested, CAST(NULL AS STRING) AS nothing\
      """;

  private final List<KeptFolder.Exchange> exchanges = new ArrayList<>();
  private final List<String> jobIds = new ArrayList<>();
  private Line line;

  @Test
  void write(@TempDir Path home) throws IOException, SQLException {
    try (SluiceJar sluice = SluiceJar.start(ShortLived.serve(home, ""))) {
      line = new Line(sluice.api(), "alpha", "US", Set.of());
      makeCatalogue();
      makeFinishedJobs();
      makeUnfinishedJobs();
      askEverything();
    }
    Path data = home.resolve("data");
    new KeptFolder(formatOf(data, home))
        .write(data, new KeptFolder.Answers(System.currentTimeMillis(), exchanges));
  }

  private void makeCatalogue() {
    line.post(
        RESERVATIONS + "?reservationId=prod",
        "{'slotCapacity': 100, 'concurrency': 5, 'autoscale': {'maxSlots': 50}, 'ignoreIdleSlots': true, 'edition': 'ENTERPRISE_PLUS', %s}"
            .formatted(LABELS));
    line.send("PATCH", RESERVATIONS + "/prod", "{'concurrency': 3}");
    line.post(RESERVATIONS + "?reservationId=gone", "{'concurrency': 1}");
    line.post(
        RESERVATIONS + "/gone/assignments?assignmentId=all",
        "{'assignee': 'organizations/1', 'jobType': 'QUERY'}");
    line.post(
        RESERVATIONS + "/gone/assignments/all:move",
        "{'destinationId': '%s/prod'}".formatted(RESERVATIONS.substring(4)));
    line.post(
        RESERVATIONS + "/prod/assignments", "{'assignee': 'projects/beta', 'jobType': 'PIPELINE'}");
    run(
        "ddl",
        "ALTER ORGANIZATION SET OPTIONS (`region-us.default_batch_query_queue_timeout_ms` = 7200000)");
    run("ddl-failed", "DROP RESERVATION `admin.region-us.missing`");
  }

  private void makeFinishedJobs() {
    finish(lease("{'jobId': 'succeeded', %s}".formatted(LABELS)), "");
    finish(lease("{'location': 'europe-west1'}"), "{'error': {'message': 'It broke'}}");
    awaitEnd(lease("{'jobId': 'expired', 'ttlMs': 1}"));
    run("types", EVERY_TYPE);
    run(
        "blocks",
        "SELECT n, REPEAT('x', 100) AS x FROM UNNEST(GENERATE_ARRAY(1, 6000)) n ORDER BY n");
    run("failed", "SELECT 1 / n FROM UNNEST([0]) n");
    run("view", "SELECT job_id FROM " + line.view("JOBS") + " ORDER BY creation_time");
    String repeatable =
        "{'query': 'SELECT GENERATE_UUID() AS u', 'useLegacySql': false, 'requestId': 'once', 'timeoutMs': 60000}";
    ask("POST", line.queries(), repeatable);
  }

  /** The three places of prod go to a lease, one that is told to stop, and a query. */
  private void makeUnfinishedJobs() {
    lease("{'jobId': 'running', 'ttlMs': 3600000, 'jobTimeoutMs': 7200000, %s}".formatted(LABELS));
    line.post(
        line.leases() + "/" + lease("{'jobId': 'stopping', 'ttlMs': 3600000}") + "/cancel", "");
    submit("running-query", "SELECT SLEEP_MS(600000)", "'priority': 'INTERACTIVE'");
    submit(
        "pending-query",
        "SELECT @n + 1 AS n, @words[OFFSET(1)] AS word",
        PARAMETERS + ", 'defaultDataset': {'datasetId': 'sales'}");
    lease(REPEATABLE_LEASE);
    line.post(line.leases() + "/" + lease("{'jobId': 'cancelled'}") + "/cancel", "");
    run(
        "ddl-timeout",
        "ALTER PROJECT SET OPTIONS (`region-us.default_interactive_query_queue_timeout_ms` = 1)");
    awaitEnd(lease("{'jobId': 'timed-out'}"));
    run(
        "ddl-longer",
        "ALTER PROJECT SET OPTIONS (`region-us.default_interactive_query_queue_timeout_ms` = 3600000)");

    line.post(
        RESERVATIONS + "/gone/assignments?assignmentId=own",
        "{'assignee': 'projects/alpha', 'jobType': 'QUERY'}");
    lease("{'jobId': 'outlives-its-pool', 'ttlMs': 3600000}");
    lease("{'jobId': 'moved', 'ttlMs': 3600000}");
    line.send("DELETE", RESERVATIONS + "/gone/assignments/own", "");
    line.send("DELETE", RESERVATIONS + "/gone", "");
  }

  private void askEverything() {
    for (String id : jobIds) {
      ask("GET", line.jobs() + "/" + id, "");
      ask("GET", line.leases() + "/" + id, "");
    }
    ask("GET", line.jobs() + "?projection=full", "");
    for (String page :
        List.of(
            "types?",
            "view?",
            "blocks?maxResults=2",
            "blocks?maxResults=2&startIndex=3000",
            "blocks?startIndex=5998")) {
      ask("GET", line.queries() + "/" + page, "");
    }
    ask("POST", line.leases(), REPEATABLE_LEASE);
    ask("GET", RESERVATIONS, "");
    ask("GET", RESERVATIONS + "/-/assignments", "");
    ask("GET", "/api/v1/pools/admin:US.prod/jobs", "");
    select("* EXCEPT (total_slot_ms)", "JOBS", "job_id");
    select("job_id, total_slot_ms", "JOBS WHERE state = 'DONE'", "job_id");
    for (String view :
        List.of("RESERVATIONS", "RESERVATION_CHANGES", "ASSIGNMENTS", "ASSIGNMENT_CHANGES")) {
      selectFrom("admin", "*", view, "1, 2, 3, 4, 5");
    }
    select("*", "EFFECTIVE_PROJECT_OPTIONS", "option_name");
  }

  private void select(String columns, String view, String order) {
    selectFrom(line.project(), columns, view, order);
  }

  /** Each asking makes a new job, so only the rows are kept. */
  private void selectFrom(String project, String columns, String view, String order) {
    String sql =
        "SELECT %s FROM `%s`.%s ORDER BY %s".formatted(columns, project, line.view(view), order);
    String body = "{'query': %s, 'useLegacySql': false}".formatted(Line.json(sql));
    var answer = (tools.jackson.databind.node.ObjectNode) line.post(line.queries(), body);
    assertThat(answer.path("rows")).as(sql).isNotEmpty();
    exchanges.add(new KeptFolder.Exchange("POST", line.queries(), body, answer.retain("rows")));
  }

  private void ask(String method, String path, String body) {
    exchanges.add(new KeptFolder.Exchange(method, path, body, line.send(method, path, body)));
  }

  private String lease(String body) {
    String id = Sighting.ofLease(line.post(line.leases(), body)).id();
    jobIds.add(id);
    return id;
  }

  private void finish(String id, String body) {
    line.post(line.leases() + "/" + id + "/finish", body);
  }

  private void run(String id, String sql) {
    submit(id, sql, "'priority': 'BATCH'");
    awaitEnd(id);
  }

  private void submit(String id, String sql, String more) {
    jobIds.add(id);
    line.post(
        line.jobs(),
        "{'jobReference': {'jobId': '%s'}, 'configuration': {%s, 'query': {'query': %s, 'useLegacySql': false, %s}}}"
            .formatted(id, LABELS, Line.json(sql), more));
  }

  private void awaitEnd(String id) {
    await()
        .atMost(Child.PATIENCE)
        .until(() -> Sighting.ofJob(line.get(line.jobs() + "/" + id)).state() == JobState.DONE);
  }

  /** Read from a copy, since opening the store would fold its log into it. */
  private static int formatOf(Path data, Path scratch) throws IOException, SQLException {
    for (String name : List.of("sluice.db", "sluice.db-wal")) {
      Files.copy(data.resolve(name), scratch.resolve(name));
    }
    try (Connection copy =
            DriverManager.getConnection("jdbc:sqlite:" + scratch.resolve("sluice.db"));
        Statement statement = copy.createStatement();
        ResultSet format = statement.executeQuery("SELECT max(format) FROM formats")) {
      return format.getInt(1);
    }
  }
}
