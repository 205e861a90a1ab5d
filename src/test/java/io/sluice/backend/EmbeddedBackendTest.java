package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.model.JobError;
import io.sluice.model.Labels;
import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.ResultPage;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.model.TableId;
import io.sluice.testing.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedBackendTest {
  private static final String ENDLESS =
      "SELECT a + b x FROM UNNEST(GENERATE_ARRAY(1, 500000)) a, UNNEST(GENERATE_ARRAY(1, 500000)) b";

  @TempDir static Path data;
  private static Workbench bench;

  @BeforeAll
  static void open() {
    bench = new Workbench(data, new BackendSettings.Embedded(8, 512_000_000, null));
  }

  @AfterAll
  static void close() {
    bench.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          TRUE, -9223372036854775807 - 1, NULL => true,-9223372036854775808,<null>
          1.5, 1.0, 1e100, 2e23, 0.1 + 0.2, 5e-324 => 1.5,1.0,1.0E100,2.0E23,0.30000000000000004,4.9E-324
          CAST('nan' AS FLOAT64), CAST('inf' AS FLOAT64), CAST('-inf' AS FLOAT64) => NaN,Infinity,-Infinity
          NUMERIC '100', NUMERIC '0', NUMERIC '-0.000000001' => 100,0,-0.000000001
          NUMERIC '99999999999999999999999999999.999999999' => 99999999999999999999999999999.999999999
          'é😀"', '', 'null', b'\\x00\\xff', b'' => é😀",,null,AP8=,
          DATE '0001-01-01', DATE '1582-10-10', DATE '9999-12-31' => 0001-01-01,1582-10-10,9999-12-31
          TIME '01:02:00', TIME '01:02:03.5' => 01:02:00,01:02:03.500000
          DATETIME '2024-03-10 02:30:00', DATETIME '2024-01-31 00:00:00.25' => 2024-03-10T02:30:00,2024-01-31T00:00:00.250000
          TIMESTAMP '1969-12-31 23:59:59.999999+00', TIMESTAMP '0001-01-01 00:00:00+00' => -1,-62135596800000000
          INTERVAL 14 MONTH, INTERVAL -3 DAY, INTERVAL -90061 SECOND => 1-2 0 0:0:0,0-0 -3 0:0:0,0-0 0 -25:1:1
          [1.5, CAST('nan' AS FLOAT64)], ['a"b', 'null', '[1]'], [b'a'] => [1.5,NaN],[a"b,null,[1]],[YQ==]
          CAST(NULL AS ARRAY<INT64>), ARRAY<STRING>[] => [],[]
          CAST(NULL AS STRUCT<a INT64>), STRUCT(CAST(NULL AS INT64) AS a) => <null>,{<null>}
          [STRUCT(1 AS a, [STRUCT(TIMESTAMP '1970-01-01 00:00:01+00' AS t)] AS b)] => [{1,[{1000000}]}]
          'a; b' => a; b
          """)
  void givesValuesInBigQuerysTextForms(String expressions, String row) {
    assertThat(bench.rows("SELECT " + expressions)).containsExactly(row);
  }

  @Test
  void keepsTheOrderOfAResultOfManyChunks() {
    List<String> rows = bench.rows("SELECT n FROM UNNEST(GENERATE_ARRAY(1, 200000)) n ORDER BY -n");
    assertThat(rows)
        .isEqualTo(IntStream.range(0, 200_000).mapToObj(i -> "" + (200_000 - i)).toList());
  }

  @Test
  void plansTheSchemaThatTheResultHas() {
    String sql = "SELECT 1 AS a, [STRUCT('x' AS b)] AS c LIMIT 0";
    ResultPage page = bench.page(bench.start(sql));
    assertThat(page.schema()).hasToString("[a INT64, c ARRAY<STRUCT<b STRING>>]");
    assertThat(page.totalRows()).isZero();
    assertThat(bench.plan(sql)).isEqualTo(new Backend.Plan("SELECT", true, true, page.schema()));
  }

  @Test
  void bindsParametersAsData() {
    String text = "'); DROP TABLE t; --";
    QuerySpec query =
        new QuerySpec(
            "SELECT @s, ';'",
            List.of(new QueryParameter("s", SqlType.Scalar.STRING, new SqlValue.Scalar(text))),
            null,
            null,
            false);
    assertThat(bench.page(bench.start(query, Labels.NONE)).rows())
        .map(Workbench::show)
        .containsExactly(text + ",;");
  }

  @Test
  void refusesADestinationAndLegacySql() {
    TableId table = new TableId(Workbench.PROJECT, "d", "t");
    Map.of(
            "A destination table", new QuerySpec("SELECT 1", List.of(), null, table, false),
            "Legacy SQL", new QuerySpec("SELECT 1", List.of(), null, null, true))
        .forEach((what, query) ->
            assertThatThrownBy(() -> bench.backend.plan(Workbench.PROJECT, query, Labels.NONE))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(what + " is not supported"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT CAST(s AS INT64) FROM UNNEST(['boom']) s => invalidQuery => boom
          SELECT 1 / n FROM UNNEST([0]) n => invalidQuery => zero
          SELECT [1, NULL] AS xs => invalidQuery => null element
          SELECT * FROM sales.orders => notFound => orders
          SELECT STRING_AGG(REPEAT('x', 1000)) FROM UNNEST(GENERATE_ARRAY(1, 20000)) => responseTooLarge => a row may hold
          SELECT ARRAY_AGG(a) FROM UNNEST(GENERATE_ARRAY(1, 1500)) a, UNNEST(GENERATE_ARRAY(1, 1500)) => responseTooLarge => a row may hold
          """)
  void explainsAFailureWithoutTheGeneratedSql(String sql, String reason, String words) {
    JobError error = bench.failure(sql);
    assertThat(error.reason()).isEqualTo(reason);
    assertThat(error.message()).contains(words).doesNotContain("LINE", "SELECT", "CAST");
  }

  @Test
  void anErrorAfterManyRowsLeavesNoShortResult() {
    JobError error =
        bench.failure("SELECT 1 / (n - 900000) FROM UNNEST(GENERATE_ARRAY(1, 1000000)) n");
    assertThat(error.message()).containsIgnoringCase("division by zero");
  }

  @Test
  void anEndlessResultStopsAtItsLimit(@TempDir Path other) {
    Results.Limits small = new Results.Limits(Duration.ofHours(1), 2_000_000, 9_000_000, 0);
    try (Workbench bounded = new Workbench(other, BackendSettings.Embedded.defaults(), small)) {
      assertThat(bounded.failure(ENDLESS).reason()).isEqualTo("responseTooLarge");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT SLEEP_MS(3600000)", "SELECT SUM(x) FROM (" + ENDLESS + ")"})
  void cancellingStopsTheWorkWheneverItComes(String sql) {
    for (int headStart = 0; headStart < 6; headStart++) {
      Workbench.Started query = bench.start(sql);
      for (int i = 0; i < headStart * headStart; i++) {
        bench.rows("SELECT 1");
      }
      query.execution().cancel();
      assertThat(query.end()).map(JobError::reason).hasValue("stopped");
    }
  }

  @Test
  void cancellingStopsAQueryThatHasGoneQuietAfterItsFirstRows() {
    Workbench.Started query =
        bench.start(
            "SELECT n, REPEAT('x', 100) FROM UNNEST(GENERATE_ARRAY(1, 400000)) n"
                + " WHERE SLEEP_MS(IF(n < 300000, 0, 3600000)) >= 0");
    await()
        .atMost(Child.PATIENCE)
        .failFast(query.execution().outcome()::isDone)
        .until(() -> data.resolve("results/" + query.resultId() + ".rows").toFile().length() > 2e7);
    query.execution().cancel();
    assertThat(query.end()).map(JobError::reason).hasValue("stopped");
    assertThat(bench.results.page(query.resultId(), 0, 0)).isEmpty();
  }

  @Test
  void sleepingQueriesHoldUpNoOther() {
    List<Workbench.Started> sleepers =
        Stream.generate(() -> bench.start("SELECT SLEEP_MS(3600000)")).limit(7).toList();
    for (int i = 0; i < 20; i++) {
      assertThat(bench.rows("SELECT SUM(n) FROM UNNEST(GENERATE_ARRAY(1, 100000)) n"))
          .containsExactly("5000050000");
    }
    sleepers.forEach(sleeper -> sleeper.execution().cancel());
    sleepers.forEach(sleeper -> assertThat(sleeper.end()).isPresent());
  }

  @Test
  void closingStopsRunningQueriesAndGivesThemNoOutcome(@TempDir Path other) {
    Workbench.Started sleeper;
    try (Workbench closing = new Workbench(other, BackendSettings.Embedded.defaults())) {
      sleeper = closing.start("SELECT SLEEP_MS(3600000)");
      closing.rows("SELECT 1");
    }
    assertThat(sleeper.execution().outcome()).isNotDone();
  }

  @Test
  void aQueryLargerThanMemorySpillsAndItsNeighbourSurvives(@TempDir Path other) {
    try (Workbench small =
        new Workbench(other, new BackendSettings.Embedded(8, 96_000_000, null))) {
      Workbench.Started neighbour = small.start("SELECT SLEEP_MS(1000)");
      assertThat(
              small.rows(
                  "SELECT COUNT(*) FROM (SELECT DISTINCT a, b"
                      + " FROM UNNEST(GENERATE_ARRAY(1, 2200)) a, UNNEST(GENERATE_ARRAY(1, 2200)) b)"))
          .containsExactly("4840000");
      assertThat(other.resolve("spill")).exists();
      assertThat(neighbour.end()).isEmpty();
      assertThat(small.limits).containsExactly(8);
    }
  }

  @Test
  void aCrowdThatOverflowsMemoryLosesNoQueryAndLowersTheLimit(@TempDir Path other) {
    String hungry =
        "SELECT SLEEP_MS(100 + 0 * ARRAY_LENGTH(ARRAY_AGG(a + b)))"
            + " FROM UNNEST(GENERATE_ARRAY(1, 700)) a, UNNEST(GENERATE_ARRAY(1, 700)) b";
    try (Workbench small =
        new Workbench(other, new BackendSettings.Embedded(32, 48_000_000, null))) {
      List<Workbench.Started> crowd = Stream.generate(() -> small.start(hungry)).limit(32).toList();
      assertThat(crowd).map(Workbench.Started::end).containsOnly(Optional.empty());
      assertThat(Collections.min(small.limits)).isLessThanOrEqualTo(24);
    }
  }

  @Test
  void aQueryThatFitsInNoMemoryFailsAloneAndCostsNoPlaces(@TempDir Path other) {
    try (Workbench small =
        new Workbench(other, new BackendSettings.Embedded(8, 32_000_000, null))) {
      Workbench.Started neighbour = small.start("SELECT SLEEP_MS(200)");
      JobError error = small.failure("SELECT ARRAY_LENGTH(ARRAY_AGG(x)) FROM (" + ENDLESS + ")");
      assertThat(error.reason()).isEqualTo("resourcesExceeded");
      assertThat(error.message()).contains("memory");
      assertThat(neighbour.end()).isEmpty();
      assertThat(small.limits).endsWith(8);
    }
  }
}
