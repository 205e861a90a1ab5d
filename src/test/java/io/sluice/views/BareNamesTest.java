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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~JOBS WHERE TRIM(reservation_id) = 'prod'",
        "~JOBS WHERE CAST(reservation_id AS STRING) || '' = 'prod'",
        "~JOBS WHERE IF(reservation_id IS NULL, 'none', reservation_id) = 'prod'",
        "~JOBS WHERE CASE state WHEN 'RUNNING' THEN reservation_id END = 'prod'",
        "~JOBS WHERE NULLIF(IFNULL(reservation_id, 'none'), 'prod') IS NULL",
        "~JOBS WHERE STRUCT(reservation_id AS r).r = 'prod'",
        "~JOBS WHERE (reservation_id, state) IN (('prod', 'RUNNING'), ('other', 'DONE'))",
        "~JOBS WHERE (SELECT reservation_id) = 'prod'",
        "~JOBS, UNNEST([reservation_id]) AS r WHERE r = 'prod'",
        "~JOBS GROUP BY job_id HAVING MAX(reservation_id) = 'prod'",
        "~JOBS_TIMELINE GROUP BY job_id HAVING 'prod' IN UNNEST(ARRAY_AGG(reservation_id IGNORE NULLS))",
        "~JOBS QUALIFY ANY_VALUE(reservation_id) OVER (PARTITION BY job_id) = 'prod'",
        "~JOBS WHERE reservation_id = LOWER('PROD')",
        "~JOBS, UNNEST(['prod', 'other']) AS name WHERE reservation_id = name",
        "~JOBS JOIN admin.~RESERVATIONS ON reservation_id = reservation_name",
        "~JOBS JOIN (SELECT 'prod' AS reservation_id) USING (reservation_id)",
        "~JOBS WHERE reservation_id = (SELECT reservation_name FROM admin.~RESERVATIONS)",
        "~JOBS WHERE reservation_id IN (SELECT 'prod')",
        "~JOBS_TIMELINE WHERE reservation_id IN (SELECT reservation_name FROM admin.~RESERVATIONS)",
        "~JOBS WHERE (reservation_id, 1) IN (SELECT AS STRUCT reservation_name, 1 FROM admin.~RESERVATIONS)",
        "~JOBS j WHERE 'prod' IN (SELECT reservation_id FROM ~JOBS WHERE job_id = j.job_id)",
        "~JOBS WHERE reservation_id IN UNNEST(SPLIT('other,prod'))"
      })
  void theNameIsUnderstoodAfterFunctionsAndAgainstColumnsAndSubqueries(String from) {
    assertThat(rows("SELECT DISTINCT job_id FROM " + from)).containsExactly("a");
  }

  @Test
  void aQueryThatKnowsTheIdsFormIsLeftAloneEvenIfTheNameIsAmbiguous() {
    for (String test :
        List.of(
            "SPLIT(reservation_id, '.')[OFFSET(1)] = 'prod'",
            "UPPER(REGEXP_EXTRACT(reservation_id, r'\\w+$')) = 'PROD'",
            "LOWER(reservation_id) IN ('admin:us.prod', 'beta:us.prod')",
            "reservation_id = IF(job_id = 'a', 'admin', 'beta') || ':US.prod'")) {
      assertThat(rows("SELECT job_id FROM ~JOBS_BY_ORGANIZATION WHERE " + test))
          .as(test)
          .containsExactlyInAnyOrder("a", "b");
    }
  }

  @Test
  void anAmbiguousNameInAColumnFailsTheQuery() {
    assertThat(
            failure("~JOBS_BY_ORGANIZATION, UNNEST(['prod']) AS name WHERE reservation_id = name"))
        .contains("ambiguous", "admin:US.prod, beta:US.prod");
  }

  @Test
  void aNameFailsTheQueryOnceTheIdsLetterCaseIsChanged() {
    for (String test :
        List.of("LOWER(reservation_id) = 'prod'", "UPPER(reservation_id) = UPPER('prod')")) {
      assertThat(failure("~JOBS WHERE " + test))
          .contains("admin:US.prod", "letter case")
          .doesNotContain("beta");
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

  private String failure(String from) {
    return scene.submit(inFull("SELECT job_id FROM " + from)).join().status().error().message();
  }

  private List<String> rows(String sql) {
    return scene.rows(inFull(sql));
  }

  private static String inFull(String sql) {
    return sql.replace("~", "`region-us`.INFORMATION_SCHEMA.");
  }
}
