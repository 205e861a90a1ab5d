package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdminDdlTest {
  private static final ProjectId ALPHA = new ProjectId("alpha");
  private static final Resource.Organization ORGANIZATION = new Resource.Organization("1");
  private static final ReservationId PROD = ReservationId.parse("admin:US.prod");
  private static final String INTERACTIVE = "default_interactive_query_queue_timeout_ms";

  static List<AdminStatement> parse(String text) {
    return AdminDdl.parse(text, ALPHA, ORGANIZATION);
  }

  private static List<Command.Admin> commands(String text) {
    assertThat(AdminDdl.matches(text)).isTrue();
    return parse(text).stream().flatMap(statement -> statement.commands().stream()).toList();
  }

  @Test
  void createsAReservationWithEveryOption() {
    assertThat(
            commands(
                """
                create Reservation `admin.region-us.prod` options (
                  SLOT_CAPACITY = 100, autoscale_max_slots = 0x32, -- a comment
                  target_job_concurrency = 5, ignore_idle_slots = true, # another
                  edition = "enterprise_plus", /* and one more */ labels = [('team', 'etl')]);\
                """))
        .containsExactly(
            new Command.CreateReservation(
                PROD,
                new ReservationSettings(
                    100, 50, 5, true, Edition.ENTERPRISE_PLUS, Labels.of(Map.of("team", "etl")))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`admin.region-us.prod`",
        "`admin`.`region-us`.`prod`",
        "`admin.region-US`.prod",
        "admin.`region-us.prod`",
        "admin.region-us.prod",
        "admin . US .\r\n prod"
      })
  void aPathMayBeQuotedInAnyWay(String path) {
    assertThat(commands("\uFEFFDROP RESERVATION " + path))
        .containsExactly(new Command.DeleteReservation(PROD, false));
  }

  @ParameterizedTest
  @CsvSource({
    "`region-eu.prod`, alpha:EU.prod",
    "my-proj-1.region-europe-west1.etl-2, my-proj-1:europe-west1.etl-2",
    "`example.com:proj.region-us.prod`, example.com:proj:US.prod"
  })
  void theProjectMayBeOmittedDashedOrDomainScoped(String path, String id) {
    assertThat(commands("DROP RESERVATION " + path))
        .containsExactly(new Command.DeleteReservation(ReservationId.parse(id), false));
  }

  @Test
  void alteringLeavesOtherSettingsAloneAndNullRestoresADefault() {
    assertThat(
            commands(
                "ALTER RESERVATION admin.US.prod SET OPTIONS (target_job_concurrency = NULL, edition = STANDARD)"))
        .containsExactly(
            new Command.UpdateReservation(
                PROD, new ReservationPatch(null, null, 0L, null, Edition.STANDARD, null)));
  }

  @Test
  void createsAndDropsAssignments() {
    assertThat(
            commands(
                """
                CREATE ASSIGNMENT `admin.region-us.prod.a` OPTIONS (assignee = 'projects/alpha', job_type = 'query');
                DROP ASSIGNMENT `admin.region-us.prod.a`\
                """))
        .containsExactly(
            new Command.CreateAssignment(PROD, "a", ALPHA, Assignment.JobType.QUERY),
            new Command.DeleteAssignment(new AssignmentId(PROD, "a")));
  }

  @Test
  void setsAndClearsQueueTimeouts() {
    assertThat(
            commands(
                """
                ALTER PROJECT SET OPTIONS (`region-us.default_interactive_query_queue_timeout_ms` = -1,
                  `region-us.default_batch_query_queue_timeout_ms` = NULL);
                ALTER PROJECT `my-proj` SET OPTIONS (`region-us`.default_batch_query_queue_timeout_ms = 5);
                ALTER ORGANIZATION SET OPTIONS (`region-us.DEFAULT_BATCH_QUERY_QUEUE_TIMEOUT_MS` = 7)\
                """))
        .containsExactly(
            timeout(ALPHA, Priority.INTERACTIVE, QueueTimeout.NO_QUEUEING),
            timeout(ALPHA, Priority.BATCH, null),
            timeout(new ProjectId("my-proj"), Priority.BATCH, new QueueTimeout(5)),
            timeout(ORGANIZATION, Priority.BATCH, new QueueTimeout(7)));
  }

  private static Command.Admin timeout(Resource resource, Priority priority, QueueTimeout timeout) {
    return new Command.SetQueueTimeout(new TimeoutOption(resource, Location.US, priority), timeout);
  }

  @Test
  void eachStatementKnowsItsTypePlaceLocationAndCondition() {
    List<AdminStatement> statements =
        parse(
            "CREATE RESERVATION IF NOT EXISTS a.EU.r;\r\n  DROP RESERVATION IF EXISTS a.US.r; DROP RESERVATION a.US.r");

    assertThat(statements)
        .map(s -> s.type() + " " + s.position() + " " + s.location())
        .containsExactly(
            "CREATE_RESERVATION [1:1] EU",
            "DROP_RESERVATION [2:3] US",
            "DROP_RESERVATION [2:38] US");
    assertThat(statements)
        .map(s -> s.tolerates(Refusal.duplicate("r")))
        .containsExactly(true, false, false);
    assertThat(statements)
        .map(s -> s.tolerates(Refusal.notFound("r")))
        .containsExactly(false, true, false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "CREATE RESERVATION a.US.r OPTIONS (max_slots = 5) | max_slots is not supported | [1:36]",
        "CREATE RESERVATION a.US.r OPTIONS (slot_capacity = '5') | literal of type INT64 | [1:52]",
        "CREATE RESERVATION a.US.r OPTIONS (slot_capacity = -5) | Invalid slot capacity -5 | [1:1]",
        "CREATE RESERVATION a.US.r OPTIONS (edition = NULL, edition = NULL) | Duplicate option | [1:52]",
        "CREATE RESERVATION a.US.Prod | Invalid reservation name | [1:20]",
        "CREATE RESERVATION admin.prod | it must look like | [1:20]",
        "CREATE OR REPLACE RESERVATION a.US.r | CREATE OR REPLACE is not supported | [1:1]",
        "CREATE CAPACITY a.US.c | CREATE CAPACITY is not supported | [1:1]",
        "CREATE ASSIGNMENT a.US.r.x OPTIONS (job_type = 'QUERY') | needs the options | [1:36]",
        "ALTER PROJECT SET OPTIONS (" + INTERACTIVE + " = 1) | needs a region | [1:28]",
        "ALTER PROJECT SET OPTIONS (`region-us."
            + INTERACTIVE
            + "` = 0) | Invalid queue timeout 0 | [1:85]",
        "ALTER PROJECT SET OPTIONS (`region-us.default_time_zone` = 'UTC') | default_time_zone is not supported | [1:28]",
        "ALTER PROJECT SET OPTIONS (region-us."
            + INTERACTIVE
            + " = 1, region-eu."
            + INTERACTIVE
            + " = 1) | only one region | [1:86]",
        "DROP RESERVATION a.US.r x | Expected \";\" | [1:25]",
        "SELECT 1; DROP RESERVATION a.US.r | but got keyword SELECT | [1:1]"
      })
  void aMistakeIsNamedWithItsPlace(String text, String cause, String position) {
    assertThat(AdminDdl.matches(text)).isTrue();
    assertThatThrownBy(() -> parse(text))
        .isInstanceOfSatisfying(
            Refusal.class, r -> assertThat(r.kind()).isEqualTo(Refusal.Kind.INVALID_QUERY))
        .hasMessageContaining(cause)
        .hasMessageEndingWith(" at " + position);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ";;",
        "SELECT '; DROP RESERVATION a.US.r';",
        "-- DROP RESERVATION a.US.r",
        "CREATE TABLE reservation (x INT64); DROP TABLE reservation",
        "SELECT $$it's$$::text; 1x"
      })
  void otherTextOfAnyDialectIsLeftToTheBackend(String text) {
    assertThat(AdminDdl.matches(text)).isFalse();
  }
}
