package io.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.access.Access;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.sql.QueryContext;
import io.sluice.sql.Translator;
import io.sluice.testing.ManualTime;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the translator does to spare the timeline's expansion, the answer stays the same. */
class RewritesTest {
  private static final String VIEW = "`region-us`.INFORMATION_SCHEMA.JOBS_TIMELINE_BY_ORGANIZATION";
  // No rewrite reaches through a LIMIT.
  private static final String PLAIN = "(SELECT * FROM " + VIEW + " LIMIT 1000000000)";

  private static final List<String> FILTERS =
      List.of(
          "TRUE",
          "period_start BETWEEN @20 AND @70",
          "period_start > @20 AND period_start < @70 AND state != 'DONE'",
          "period_start >= @20.5 AND @70.5 >= period_start AND reservation_id = 'b'",
          "@30 < period_start AND job_creation_time > @10",
          "period_start = @61",
          "period_start = @61.5",
          "period_start > @70 AND period_start < @20",
          "period_start < CAST(NULL AS TIMESTAMP)",
          "period_start < @20 OR period_start > @70",
          "NOT period_start BETWEEN @20 AND @70",
          "period_start > job_start_time",
          "TIMESTAMP_TRUNC(period_start, MINUTE) = @60",
          "DATE(period_start, 'America/Lima') >= '2026-12-31' AND period_start > @600",
          "DATE(period_start) <= '2027-01-01' AND MOD(UNIX_SECONDS(period_start), 7) = 0",
          "job_id < 'j2' AND period_start <= (SELECT @45)");

  /** Each with a word that only the SQL of its intended rewrite has, or none. */
  private static final List<Shape> SHAPES =
      List.of(
          new Shape(
              "sweep",
              "SELECT period_start, state, COUNT(DISTINCT job_id) FROM $view WHERE $filter GROUP BY 1, 2"),
          new Shape(
              "sweep",
              "SELECT period_start, COUNT(DISTINCT IF(state = 'PENDING', job_id, NULL)), COUNT(DISTINCT CASE WHEN priority = 'BATCH' THEN job_id END), COUNT(job_id) FROM $view WHERE $filter GROUP BY ALL"),
          new Shape(
              "sweep",
              "SELECT period_start AS p, COUNT(*), COUNTIF(state = 'RUNNING'), COUNT(reservation_id), SUM(period_slot_ms), ROUND(AVG(period_slot_ms), 6), MAX(user_email), COUNT(DISTINCT project_id) FROM $view WHERE $filter GROUP BY p HAVING COUNT(*) > 1"),
          new Shape(
              "sweep",
              "WITH t AS (SELECT job_id AS id, period_start AS p, LOWER(state) AS s FROM $view WHERE $filter) SELECT p, COUNT(DISTINCT id) FROM t WHERE s = 'pending' AND p > @5 GROUP BY p"),
          new Shape(
              "sweep",
              "SELECT MIN(period_start), MAX(period_start), COUNT(*), SUM(COUNT(*)) OVER () FROM $view WHERE $filter"),
          new Shape(
              "step * 60",
              "SELECT TIMESTAMP_TRUNC(period_start, MINUTE) AS m, EXTRACT(HOUR FROM period_start AT TIME ZONE 'Asia/Kathmandu') AS h, COUNT(DISTINCT job_id), ROUND(SUM(period_slot_ms / 1000), 6), COUNT(*) FROM $view WHERE $filter GROUP BY m, h"),
          new Shape(
              "0::BIGINT AS step",
              "SELECT job_id, COUNTIF(state = 'PENDING'), SUM(period_slot_ms) FROM $view WHERE $filter GROUP BY 1"),
          new Shape(
              "",
              "SELECT period_start, state, COUNT(DISTINCT job_id) FROM $view WHERE $filter GROUP BY ROLLUP (state, period_start)"),
          new Shape(
              "",
              "SELECT EXTRACT(SECOND FROM period_start), COUNT(DISTINCT job_id), COUNT(DISTINCT IF(job_id > 'j3', job_id, NULL)) FROM $view WHERE $filter GROUP BY 1"),
          new Shape(
              "",
              "SELECT period_start, COUNT(DISTINCT job_id), MIN(job_id), COUNT(DISTINCT LEFT(job_id, 2)) FROM $view WHERE $filter GROUP BY 1"),
          new Shape(
              "",
              "SELECT state, COUNT(*), APPROX_QUANTILES(period_slot_ms, 4), LENGTH(STRING_AGG(state)) FROM $view WHERE $filter GROUP BY 1"),
          new Shape(
              "",
              "SELECT COUNT(*), MAX(n) FROM (SELECT period_start, COUNT(*) OVER () AS n FROM $view WHERE $filter) WHERE period_start > @40"),
          new Shape(
              "",
              "SELECT COUNT(*) FROM (SELECT DISTINCT period_start, state FROM $view WHERE $filter) WHERE period_start > @40"),
          new Shape(
              "",
              "SELECT p, COUNT(*), COUNT(job_id) FROM UNNEST(['DONE', 'x']) AS p LEFT JOIN $view ON state = p WHERE $filter GROUP BY 1"),
          new Shape(
              "",
              "SELECT p, (SELECT COUNT(*) FROM $view WHERE state = p AND ($filter)) FROM UNNEST(['DONE', 'x']) AS p"));

  private static Scene scene;

  record Shape(String mark, String sql) {}

  @BeforeAll
  static void makeHistory(@TempDir Path data) {
    scene = new Scene(data);
    RandomWork work = new RandomWork(scene, 7);
    for (int second = 0; second < 80; second++) {
      work.second();
    }
    // Longer than the lists by which spans are written out.
    scene.at(700.4);
  }

  @AfterAll
  static void stop() {
    scene.close();
  }

  static Stream<String> queries() {
    // The first shape meets every filter, and each other shape a different few.
    return IntStream.range(0, SHAPES.size())
        .boxed()
        .flatMap(shape ->
            IntStream.range(0, FILTERS.size())
                .filter(filter ->
                    shape == 0 || filter == 1 || filter == shape + 1 || filter == 16 - shape)
                .mapToObj(filter -> fill(SHAPES.get(shape), FILTERS.get(filter))));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void aRewrittenQueryGivesWhatThePlainExpansionGives(String sql) {
    assertThat(scene.rows(sql.replace("$view", VIEW)).stream().sorted().toList())
        .isEqualTo(scene.rows(sql.replace("$view", PLAIN)).stream().sorted().toList());
  }

  @Test
  void eachRewriteIsMadeWhereItIsMeantToBeAndNeverInThePlainExpansion() {
    for (Shape shape : SHAPES) {
      if (!shape.mark.isEmpty()) {
        String sql = fill(shape, FILTERS.get(3));
        assertThat(translate(sql.replace("$view", VIEW))).as(sql).contains(shape.mark);
        assertThat(translate(sql.replace("$view", PLAIN)))
            .as(sql)
            .doesNotContain(shape.mark, "horizon >=");
      }
    }
  }

  private static String fill(Shape shape, String filter) {
    return shape
        .sql
        .replace("$filter", filter)
        .replaceAll(
            "@([\\d.]+)", "TIMESTAMP_MILLIS(" + ManualTime.START + " + CAST($1 * 1000 AS INT64))");
  }

  private static String translate(String sql) {
    ViewResolver views =
        new ViewResolver(
            new ViewQuery(Scene.ANN, new ProjectId("my-proj"), null, QuerySpec.of(sql)),
            ViewSettings.of(Location.US, Scene.ENGINE, Access.OPEN, ViewSettings.Limits.defaults()),
            new History.Moment(0, CatalogHistory.EMPTY),
            new ShownReservations(null));
    return Translator.translate(sql, new QueryContext(views, List.of(), List.of(), Instant.EPOCH))
        .sql();
  }
}
