package io.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Command;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.ReservationId;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code 'prod'} means beside {@code reservation_id}. */
class BareNamesTest {
  private static final String PROD = "SELECT job_id FROM ~JOBS WHERE reservation_id = 'prod'";

  private Scene scene;

  @BeforeEach
  void start(@TempDir Path data) {
    scene = new Scene(data);
    scene.lease("my-proj/on-demand");
    scene.reserve("admin:US.prod", 0);
    scene.reserve("admin:EU.prod", 0);
    scene.assign("admin:US.prod", "mine", new ProjectId("my-proj"));
    scene.lease("my-proj/a");
    scene.reserve("beta:US.prod", 0);
    scene.assign("beta:US.prod", "theirs", new ProjectId("stranger"));
    scene.lease("stranger/b");
  }

  @AfterEach
  void stop() {
    scene.close();
  }

  @Test
  void anotherTenantsReservationDoesNotTakeTheNameEvenFromADeletedOne() {
    assertThat(rows(PROD)).containsExactly("a");
    assertThat(
            rows(
                "SELECT DISTINCT reservation_id FROM beta.~RESERVATIONS_TIMELINE WHERE reservation_id = 'prod'"))
        .containsExactly("beta:US.prod");

    scene.finish("my-proj/a");
    scene.administer(new Command.DeleteReservation(ReservationId.parse("admin:US.prod"), true));
    assertThat(rows(PROD)).containsExactly("a");
  }

  @Test
  void aNameThatIsAmbiguousInTheViewListsOnlyWhatTheViewShows() {
    scene.reserve("unseen:US.prod", 0);
    String everyones = inFull(PROD.replace("JOBS", "JOBS_BY_ORGANIZATION"));
    assertThat(scene.submit(everyones).join().status().error().message())
        .contains("ambiguous", "admin:US.prod, beta:US.prod")
        .doesNotContain("unseen");
  }

  @Test
  void theNameIsUnderstoodWhereverTheColumnIsPassedOn() {
    for (String from :
        List.of(
            "~JOBS WHERE IFNULL(reservation_id, 'none') = 'prod'",
            "~JOBS WHERE NOT COALESCE(NULL, reservation_id, 'none') != 'prod'",
            "~JOBS WHERE NULLIF(reservation_id, '') IN ('prod', 'other')",
            "~JOBS WHERE CASE IFNULL(reservation_id, '') WHEN 'prod' THEN true END",
            "~JOBS WHERE reservation_id IN UNNEST(ARRAY<STRING>['prod'])",
            "~JOBS GROUP BY job_id, reservation_id HAVING IFNULL(reservation_id, '') = 'prod'",
            "(SELECT job_id, IFNULL(reservation_id, '') AS r FROM ~JOBS_TIMELINE) WHERE r = 'prod'",
            "(SELECT job_id, reservation_id FROM ~JOBS UNION ALL"
                + " SELECT job_id, reservation_id FROM ~JOBS_TIMELINE) WHERE reservation_id = 'prod'",
            "~JOBS FULL JOIN (SELECT reservation_id FROM admin.~RESERVATIONS_TIMELINE)"
                + " USING (reservation_id) WHERE reservation_id = 'prod'")) {
      assertThat(rows("SELECT DISTINCT job_id FROM " + from)).as(from).containsExactly("a");
    }
  }

  @Test
  void aFallbackThatIsAlsoAReservationsNameStillMatches() {
    assertThat(rows("SELECT job_id FROM ~JOBS WHERE IFNULL(reservation_id, 'prod') = 'prod'"))
        .containsExactlyInAnyOrder("a", "on-demand");
  }

  @Test
  void anArrayParameterMayHoldBareNames() {
    QueryParameter names =
        new QueryParameter(
            "names",
            new SqlType.Array(SqlType.Scalar.STRING),
            new SqlValue.Array(List.of(new SqlValue.Scalar("other"), new SqlValue.Scalar("prod"))));
    String sql = inFull("SELECT job_id FROM ~JOBS WHERE reservation_id IN UNNEST(@names)");
    assertThat(scene.rows(new QuerySpec(sql, List.of(names), null, null, false)))
        .containsExactly("a");
  }

  private List<String> rows(String sql) {
    return scene.rows(inFull(sql));
  }

  private static String inFull(String sql) {
    return sql.replace("~", "`region-us`.INFORMATION_SCHEMA.");
  }
}
