package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Column;
import io.sluice.model.QueryParameter;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslatorTest {
  private static Translation translate(String query, QueryParameter... parameters) {
    return Translator.translate(query, Warehouse.context(parameters));
  }

  private static QueryParameter parameter(String name, Scalar type, String text) {
    return new QueryParameter(name, type, text == null ? SqlValue.NULL : new SqlValue.Scalar(text));
  }

  @Test
  void columnsHaveBigQuerysNamesAndTypes() {
    assertThat(
            translate(
                    "SELECT 1, ID, id, 7 / 2, o.price, (1, [placed]) s, current_date FROM orders o")
                .columns())
        .map(Column::toString)
        .containsExactly(
            "f0_ INT64",
            "ID INT64",
            "id_1 INT64",
            "f1_ FLOAT64",
            "price NUMERIC",
            "s STRUCT<_field_1 INT64, _field_2 ARRAY<TIMESTAMP>>",
            "f2_ DATE");
  }

  @Test
  void parametersAreBoundAndNeverWrittenIntoTheSql() {
    String query = "SELECT @Text, FORMAT(@format, 1), DATE(CURRENT_TIMESTAMP, @zone)";
    QueryParameter[] parameters = {
      parameter("text", Scalar.STRING, "secret'); --"),
      parameter("format", Scalar.STRING, "secret %d"),
      parameter("zone", Scalar.STRING, "Pacific/Kiritimati"),
      parameter("unused", Scalar.INT64, "1")
    };

    assertThat(translate(query, parameters).sql()).doesNotContain("secret", "Pacific");
    assertThat(Warehouse.answer(query, parameters))
        .isEqualTo("'secret'); --', 'secret 1', DATE 2024-03-16");
  }

  @ParameterizedTest
  @CsvSource({
    "BOOL, TRUE, true",
    "INT64, -9223372036854775808, -9223372036854775808",
    "FLOAT64, -Infinity, -Infinity",
    "NUMERIC, 1.5, NUMERIC 1.5",
    "BYTES, /wA=, BYTES ff00",
    "DATE, 2024-01-02, DATE 2024-01-02",
    "TIME, 01:02:03, TIME 01:02:03",
    "DATETIME, 2024-01-02T03:04:05.500000, DATETIME 2024-01-02 03:04:05.5",
    "TIMESTAMP, 2024-01-02 03:04:05+01:00, TIMESTAMP 2024-01-02 02:04:05",
    "TIMESTAMP, , NULL",
    "INT64, 1.5, refused: Invalid INT64 value \"1.5\" at [1:8]"
  })
  void aParameterHasItsDeclaredType(Scalar type, String text, String answer) {
    assertThat(Warehouse.answer("SELECT ?", parameter(null, type, text))).isEqualTo(answer);
  }

  @Test
  void positionalParametersFollowTheTextAndMayStandWhereAConstantMust() {
    assertThat(
            Warehouse.answer(
                "SELECT ROUND(price, ?), LAG(id, ?) OVER (ORDER BY id), STRING_AGG('a', ?) OVER (ORDER BY id ROWS ? PRECEDING)"
                    + " FROM orders WHERE placed > ? ORDER BY id DESC LIMIT ?",
                parameter(null, Scalar.INT64, "0"),
                parameter(null, Scalar.INT64, "1"),
                parameter(null, Scalar.STRING, "-"),
                parameter(null, Scalar.INT64, "1"),
                parameter(null, Scalar.STRING, "2024-01-01"),
                parameter(null, Scalar.INT64, "1")))
        .isEqualTo("NUMERIC 3, 1, 'a-a'");
  }

  @Test
  void arraysAndStructsAreParametersToo() {
    SqlType row =
        new SqlType.Struct(
            List.of(new Column("id", Scalar.INT64), new Column("note", Scalar.STRING)));
    SqlValue value = new SqlValue.Struct(List.of(new SqlValue.Scalar("2"), SqlValue.NULL));

    assertThat(
            Warehouse.answer(
                "SELECT customer, note, @none FROM orders JOIN UNNEST(@rows) USING (id)",
                new QueryParameter(
                    "rows", new SqlType.Array(row), new SqlValue.Array(List.of(value))),
                new QueryParameter(
                    "none", new SqlType.Array(Scalar.DATE), new SqlValue.Array(List.of()))))
        .isEqualTo("'bob', NULL, []");
  }

  @Test
  void aMissingParameterIsNamed() {
    assertThat(Warehouse.answer("SELECT 1,\r\n  @limit"))
        .isEqualTo("refused: Query parameter 'limit' not found at [2:3]");
  }

  @Test
  void theResolverIsAskedForEveryTableHoweverDeep() {
    List<String> asked = new ArrayList<>();
    Table.Resolver resolver =
        path -> {
          asked.add(String.join("/", path));
          return Optional.of(new Table("t", List.of(new Column("x", Scalar.INT64))));
        };

    Translator.translate(
        "WITH unused AS (SELECT x FROM a) SELECT ARRAY(SELECT x FROM `e.b`) FROM unused ORDER BY (SELECT x FROM q.`e`.c)",
        new QueryContext(resolver, List.of("p", "d"), List.of(), Warehouse.NOW));

    assertThat(asked).containsExactly("p/d/a", "e/b", "q/e/c");
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT * FROM nope, NOT_FOUND, Not found: Table shop.nope",
    "delete FROM orders WHERE TRUE, INVALID_QUERY, DML (DELETE) is not supported",
    "CREATE TABLE t (x INT64), INVALID_QUERY, DDL (CREATE) is not supported",
    "'#legacySQL SELECT 1', INVALID_QUERY, Legacy SQL is not supported",
    "COPY orders TO x, INVALID_QUERY, Expected keyword SELECT",
    "'', INVALID_QUERY, Expected keyword SELECT but got end of statement"
  })
  void whatIsNotAQueryOnAKnownTableIsRefused(String text, Refusal.Kind kind, String message) {
    assertThatThrownBy(() -> translate(text))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(kind))
        .hasMessageContaining(message);
  }

  @Test
  void aQueryIsNotPreparedOnAStackThatItCouldOverflow() throws SQLException {
    try (Connection connection = Warehouse.connect()) {
      assertThatThrownBy(() -> translate("SELECT 1").prepare(connection))
          .hasMessageContaining("DuckDb.newThread");
    }
  }

  @Test
  void sleepIsWrittenOnceEvenWhereItsValueIsUsedTwice() {
    String query = "SELECT NULLIF(SLEEP_MS(1), 2) * 1.5 AS x ORDER BY x";

    assertThat(translate(query).sql()).containsOnlyOnce("sleep_ms");
    assertThat(Warehouse.answer(query)).isEqualTo("1.5");
  }

  @Test
  void sleepStartsOnlyWithExecutionAndCanBeCancelled() throws Exception {
    try (Connection connection = Warehouse.connect();
        PreparedStatement statement =
            Warehouse.onQueryThread(
                () -> translate("SELECT SLEEP_MS(3600000)").prepare(connection))) {
      FutureTask<Boolean> sleeping = new FutureTask<>(statement::execute);
      DuckDb.newThread(sleeping, "sleeper").start();

      // A cancellation that comes before the execution is lost.
      await()
          .pollDelay(Duration.ofMillis(200))
          .ignoreExceptionsInstanceOf(SQLException.class)
          .until(() -> {
            if (!sleeping.isDone()) {
              statement.cancel();
            }
            return sleeping.isDone();
          });

      assertThatThrownBy(sleeping::get).hasMessageContaining("Interrupted");
    }
  }
}
