package io.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EngineSettings;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.service.Declarations;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogViewsTest {
  private static final String ADMIN = " FROM `admin.region-us`.INFORMATION_SCHEMA.";
  private static final String OWN = " FROM `region-us`.INFORMATION_SCHEMA.";
  private static final ReservationId PROD = Fixtures.reservation("prod");

  private Scene scene;

  @BeforeEach
  void start(@TempDir Path data) {
    scene = new Scene(data);
    scene.at(10).reserve("admin:US.prod", 4);
  }

  @AfterEach
  void stop() {
    scene.close();
  }

  @Test
  void reservationsShowAsTheyAreAndAsTheyWere() {
    scene.at(20).reserve("admin:US.gone", 0);
    scene.reserve("admin:EU.abroad", 0);
    scene.reserve("stranger:US.theirs", 0);
    scene.at(30).administer(new Command.DeleteReservation(Fixtures.reservation("gone"), false));
    scene
        .at(130.5)
        .administer(
            update(
                new ReservationPatch(200L, 50L, 7L, true, null, Labels.of(Map.of("k", "a\"b")))));

    assertThat(
            scene.rows(
                "SELECT project_id, reservation_name, slot_capacity, target_job_concurrency, ignore_idle_slots, autoscale, edition, labels"
                    + ADMIN
                    + "RESERVATIONS"))
        .containsExactly("admin|prod|200|7|true|(NULL|50)|ENTERPRISE|[(k|a\"b)]");
    assertThat(
            scene.rows(
                "SELECT change_timestamp, reservation_name, action, target_job_concurrency, user_email"
                    + ADMIN
                    + "RESERVATION_CHANGES ORDER BY 1"))
        .containsExactly(
            "10|prod|CREATE|4|ann@example.com",
            "20|gone|CREATE|0|ann@example.com",
            "30|gone|DELETE|0|ann@example.com",
            "130.5|prod|UPDATE|7|ann@example.com");
    assertThat(
            scene
                .at(185)
                .rows(
                    "SELECT period_start, reservation_id, slots_assigned, slots_max_assigned, period_autoscale_slot_seconds,"
                        + " ARRAY_LENGTH(per_second_details), (SELECT SUM(slots_assigned) FROM UNNEST(per_second_details))"
                        + ADMIN
                        + "RESERVATIONS_TIMELINE ORDER BY 1, 2"))
        .containsExactly(
            "0|admin:US.gone|100|1000|0|10|1000",
            "0|admin:US.prod|100|1000|0|50|5000",
            "60|admin:US.prod|100|1000|0|0|NULL",
            "120|admin:US.prod|200|200|NULL|60|11000",
            "180|admin:US.prod|200|200|NULL|6|1200");
  }

  @Test
  void assignmentsShowAsTheyAreAndAsTheyWere() {
    scene.reserve("admin:US.other", 0);
    scene.at(11).assign("admin:US.prod", "f", Scene.FOLDER);
    AssignmentId moved = scene.at(12).assign("admin:US.prod", "p", new ProjectId("alpha"));
    scene.at(13).administer(new Command.MoveAssignment(moved, Fixtures.reservation("other"), null));

    assertThat(
            scene.rows(
                "SELECT reservation_name, assignment_id, job_type, assignee_type, assignee_id, assignee_number"
                    + ADMIN
                    + "ASSIGNMENTS_BY_PROJECT"))
        .containsExactlyInAnyOrder(
            "prod|f|QUERY|folder|1001|1001", "other|p|QUERY|project|alpha|NULL");
    assertThat(
            scene.rows(
                "SELECT change_timestamp, action, reservation_name, assignment_id"
                    + ADMIN
                    + "ASSIGNMENT_CHANGES"))
        .containsExactlyInAnyOrder(
            "11|CREATE|prod|f", "12|CREATE|prod|p", "13|DELETE|prod|p", "13|CREATE|other|p");
  }

  @Test
  void theDdlColumnMakesTheSameThingsAgain() {
    scene.administer(
        update(
            new ReservationPatch(null, 50L, null, null, null, Labels.of(Map.of("k", "a\"b\\\n")))));
    scene.assign("admin:US.prod", "f", Scene.FOLDER);
    List<String> before = scene.rows("SELECT *" + ADMIN + "RESERVATIONS");
    List<String> reservation = scene.rows("SELECT ddl" + ADMIN + "RESERVATIONS");
    List<String> assignment = scene.rows("SELECT ddl" + ADMIN + "ASSIGNMENTS");
    scene.administer(new Command.DeleteReservation(PROD, true));
    assertThat(scene.rows("SELECT ddl" + ADMIN + "ASSIGNMENTS")).isEmpty();

    scene.rows(reservation.get(0) + assignment.get(0));

    assertThat(scene.rows("SELECT *" + ADMIN + "RESERVATIONS")).isEqualTo(before);
    assertThat(scene.rows("SELECT ddl" + ADMIN + "ASSIGNMENTS")).isEqualTo(assignment);
  }

  @Test
  void optionsShowWhatIsSetAndWhatIsInherited() {
    String effective =
        "SELECT option_value, option_set_level, option_set_on_id"
            + OWN
            + "EFFECTIVE_PROJECT_OPTIONS ORDER BY option_name";
    assertThat(scene.rows(effective))
        .containsExactly("86400000|DEFAULT|NULL", "21600000|DEFAULT|NULL");

    setTimeout(Fixtures.ORGANIZATION, Priority.BATCH, new QueueTimeout(5000));
    setTimeout(Fixtures.ORGANIZATION, Priority.INTERACTIVE, new QueueTimeout(6000));
    setTimeout(new ProjectId("my-proj"), Priority.BATCH, new QueueTimeout(7000));
    setTimeout(new ProjectId("my-proj"), Priority.BATCH, null);
    setTimeout(new ProjectId("my-proj"), Priority.INTERACTIVE, QueueTimeout.NO_QUEUEING);

    assertThat(scene.rows(effective))
        .containsExactly("5000|organizations|1", "-1|projects|my-proj");
    assertThat(scene.rows("SELECT project_id, option_name, option_value" + OWN + "PROJECT_OPTIONS"))
        .containsExactly("my-proj|default_interactive_query_queue_timeout_ms|-1");
    assertThat(scene.rows("SELECT option_value" + OWN + "ORGANIZATION_OPTIONS"))
        .containsExactlyInAnyOrder("5000", "6000");
    assertThat(scene.rows("SELECT * FROM `region-eu`.INFORMATION_SCHEMA.ORGANIZATION_OPTIONS"))
        .isEmpty();
  }

  @Test
  void aJobKeepsTheEditionThatItRanUnder() {
    scene.assign("admin:US.prod", "all", Fixtures.ORGANIZATION);
    scene.at(11).lease("my-proj/before");
    scene
        .at(12)
        .administer(
            update(new ReservationPatch(null, null, null, null, Edition.ENTERPRISE_PLUS, null)));
    scene.at(13).lease("my-proj/after");

    assertThat(scene.rows("SELECT job_id, edition" + OWN + "JOBS"))
        .containsExactlyInAnyOrder("before|ENTERPRISE", "after|ENTERPRISE_PLUS");
  }

  @Test
  void aChangeOfTheConfiguredSlotsLeavesPastFiguresAlone() {
    scene.lease("my-proj/before");
    scene.at(12).finish("my-proj/before");
    EngineSettings changed =
        new EngineSettings(20, 3_000, 50, Scene.ENGINE.queueLimits(), Scene.HIERARCHY);
    scene
        .at(80)
        .embedded
        .restart(Duration.ofSeconds(10), EmbeddedService.settings(changed, Declarations.NONE));
    scene.lease("my-proj/after");
    scene.at(92).finish("my-proj/after");
    scene.at(130);

    assertThat(scene.rows("SELECT job_id, total_slot_ms" + OWN + "JOBS"))
        .containsExactlyInAnyOrder("before|20000", "after|100000");
    assertThat(scene.rows("SELECT job_id, SUM(period_slot_ms)" + OWN + "JOBS_TIMELINE GROUP BY 1"))
        .containsExactlyInAnyOrder("before|20000", "after|100000");
    assertThat(
            scene.rows(
                "SELECT period_start, slots_max_assigned, (SELECT SUM(slots_max_assigned) FROM UNNEST(per_second_details))"
                    + ADMIN
                    + "RESERVATIONS_TIMELINE ORDER BY 1"))
        .containsExactly("0|1000|50000", "60|3000|120000", "120|3000|NULL");
  }

  private static Command.Admin update(ReservationPatch patch) {
    return new Command.UpdateReservation(PROD, patch);
  }

  private void setTimeout(Resource on, Priority priority, QueueTimeout timeout) {
    scene.administer(
        new Command.SetQueueTimeout(new TimeoutOption(on, Location.US, priority), timeout));
  }
}
