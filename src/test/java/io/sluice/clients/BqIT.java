package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Google's {@code bq}, against the jar. Each run of it takes seconds, so each test tells a story.
 */
class BqIT {
  private static final String RESERVATIONS = "/v1/projects/admin/locations/US/reservations";

  private static TightQueues sluice;
  private static Sandbox sandbox;

  private final Bq bq = new Bq(sandbox);

  @BeforeAll
  static void serve(@TempDir Path home) {
    sluice = new TightQueues(home);
    sandbox = new Sandbox(sluice.url(), home);
  }

  @AfterAll
  static void stop() {
    sluice.close();
  }

  @Test
  void aReservationIsMadeUpdatedAssignedAndRemoved() {
    String admin = "--project_id=admin --location=US ";
    String assignee = " --assignee_type=PROJECT --assignee_id=alpha --job_type=QUERY";

    bq("mk " + admin + "--target_job_concurrency=5 --reservation prod").ok();
    assertThat(get(RESERVATIONS + "/prod").get("concurrency").asInt()).isEqualTo(5);
    bq("update " + admin + "--target_job_concurrency=7 --reservation prod").ok();
    assertThat(bq("ls " + admin + "--reservation").ok()).containsPattern("admin:US.prod .* 7 ");

    bq("mk " + admin + "--reservation_assignment --reservation_id=admin:US.prod" + assignee).ok();
    assertThat(bq("show " + admin + "--reservation_assignment" + assignee).ok())
        .contains("admin:US.prod.", "projects/alpha");
    sluice.occupy("alpha");
    assertThat(sluice.jobs("alpha", "").at("/0/statistics/reservation_id").asString())
        .isEqualTo("admin:US.prod");

    String id = get(RESERVATIONS + "/prod/assignments").at("/assignments/0/name").asString();
    id = id.substring(id.lastIndexOf('/') + 1);
    sluice.api().post(RESERVATIONS + "?reservationId=other", "{}").ok();
    bq("update %s--reservation_assignment --destination_reservation_id=admin:US.other admin:US.prod.%s"
            .formatted(admin, id))
        .ok();
    assertThat(bq("ls " + admin + "--reservation_assignment").ok())
        .contains("admin:US.other." + id);
    bq("rm " + admin + "--reservation_assignment admin:US.other." + id).ok();
    assertThat(get(RESERVATIONS + "/-/assignments").path("assignments")).isEmpty();
    bq("rm " + admin + "--reservation prod").ok();
    assertThat(sluice.api().get(RESERVATIONS + "/prod").status()).isEqualTo(404);
  }

  @Test
  void aQueryWaitsAndPrintsItsRows() {
    String lease = sluice.occupy("rows");
    Child query =
        start(
            "--project_id=rows --format=json query --use_legacy_sql=false --parameter=n:INT64:2",
            "SELECT @n + 1 AS n, TIMESTAMP '2024-01-31 12:00:00+00' AS t, ['a'] AS list");

    sluice.awaitPending("rows");
    sluice.release("rows", lease);

    assertThat(Sandbox.Exit.of(query).ok())
        .contains("[{\"list\":[\"a\"],\"n\":\"3\",\"t\":\"2024-01-31 12:00:00\"}]");
    assertThat(bq("--project_id=rows --format=csv query --rpc", "SELECT 42 AS n").ok())
        .contains("n\n42");
    assertThat(bq("--project_id=rows query --dry_run", "SELECT 1").ok())
        .contains("successfully validated");
    assertThat(sluice.jobs("rows", "")).hasSize(3);
  }

  @Test
  void aWaitingJobIsListedShownCancelledAndWaitedFor() {
    String project = "--project_id=managed ";
    String lease = sluice.occupy("managed");
    bq(project + "--nosync --job_id=mine query --batch --label=team:a", "SELECT 1").ok();

    assertThat(bq(project + "ls -j --all").ok())
        .containsPattern("mine +query +PENDING")
        .containsPattern(lease + " +query +RUNNING");
    assertThat(bq(project + "show -j mine").ok()).contains("PENDING", "team:a");
    assertThat(bq(project + "cancel mine").ok()).contains("cancelled successfully");
    assertThat(bq(project + "wait mine").failure()).contains("User requested cancellation");

    sluice.release("managed", lease);
    assertThat(bq(project + "wait " + lease).ok()).contains("SUCCESS");
  }

  @Test
  void aRefusalIsPrintedAndNotRetried() {
    sluice.occupy("full");
    sluice.occupy("full");
    int before = sluice.submissions();

    assertThat(bq("--project_id=full query", "SELECT 1").failure()).contains("Quota exceeded");
    assertThat(sluice.submissions()).isEqualTo(before + 1);
  }

  @Test
  void eachAdminStatementTakesEffect() {
    String reservation = "/v1/projects/ddl/locations/US/reservations/etl";

    ddl("CREATE RESERVATION `ddl.region-us.etl` OPTIONS (target_job_concurrency = 5);");
    assertThat(get(reservation).get("concurrency").asInt()).isEqualTo(5);
    ddl("ALTER RESERVATION `ddl.region-us.etl` SET OPTIONS (target_job_concurrency = 7);");
    assertThat(get(reservation).get("concurrency").asInt()).isEqualTo(7);
    ddl(
        "CREATE ASSIGNMENT `ddl.region-us.etl.a` OPTIONS (assignee = 'projects/b', job_type = 'QUERY')");
    assertThat(get(reservation + "/assignments").path("assignments")).hasSize(1);
    ddl("DROP ASSIGNMENT `ddl.region-us.etl.a`");
    assertThat(get(reservation + "/assignments").path("assignments")).isEmpty();
    ddl("DROP RESERVATION `ddl.region-us.etl`");
    assertThat(sluice.api().get(reservation).status()).isEqualTo(404);

    // In a location of their own, since the organization's option reaches every project.
    String leases = "/api/v1/projects/ddl/leases";
    String option = "`region-eu.default_interactive_query_queue_timeout_ms`";
    sluice.api().post(leases, "{'location':'EU','ttlMs':3600000}").ok();
    ddl("ALTER ORGANIZATION SET OPTIONS (" + option + " = -1)");
    assertThat(sluice.api().post(leases, "{'location':'EU'}").body()).contains("ADMISSION_DENIED");
    ddl("ALTER PROJECT ddl SET OPTIONS (" + option + " = 1)");
    assertThat(sluice.api().post(leases + "?waitMs=60000", "{'location':'EU'}").body())
        .contains("did not start within 1 ms");
  }

  private void ddl(String statement) {
    bq("--project_id=ddl query --use_legacy_sql=false", statement).ok();
  }

  private static JsonNode get(String path) {
    return sluice.api().get(path).ok();
  }

  private Sandbox.Exit bq(String words, String... sql) {
    return Sandbox.Exit.of(start(words, sql));
  }

  private Child start(String words, String... sql) {
    return bq.start(words, sql);
  }
}
