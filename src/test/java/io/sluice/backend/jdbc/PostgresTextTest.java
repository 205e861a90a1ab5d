package io.sluice.backend.jdbc;

import static io.sluice.backend.jdbc.Specs.query;
import static io.sluice.backend.jdbc.Specs.scalar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.backend.Workbench;
import io.sluice.model.Column;
import io.sluice.model.JobError;
import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import io.sluice.testing.Postgres;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.jdbc.PreferQueryMode;

/** What reaches a real PostgreSQL, and what comes back. */
class PostgresTextTest {
  @RegisterExtension final PostgresBench postgres = new PostgresBench();
  private Workbench bench;

  @BeforeEach
  void open() {
    bench = postgres.open();
  }

  @Test
  void theServerSeesTheTextUnchanged() {
    bench.execute("CREATE OPERATOR ?? (function = int4pl, leftarg = int, rightarg = int)");
    String sql =
        """
        SELECT current_query(), $x$it's {fn now()} ?? @a$x$, E'a\\'b?', 5 # 1, '{"a":1}'::jsonb ? 'a',\r
          '{"a":1}'::jsonb ?| '{a}', 1 ?? 2, @ -3 /* {d '2020-01-01'} /* ? */ */ -- ?\
        """;

    assertThat(bench.rows(sql))
        .containsExactly(sql + ",it's {fn now()} ?? @a,a'b?,4,true,true,3,3");
    assertThat(bench.errorOf("SELECT {fn now()}").message())
        .contains("syntax error at or near \"{\"");
    assertThat(bench.rows("\uFEFFSELECT 1")).containsExactly("1");
  }

  @Test
  void namedParametersAreBoundBesideOperatorsThatLookLikeThem() {
    String hostile = "'; DROP TABLE t; -- \\";
    QuerySpec query =
        query(
            "SELECT current_query(), @text, @N + @n, '@n', @x, '{\"a\":1}'::jsonb?@key FROM (SELECT -1 x) t",
            scalar("text", Scalar.STRING, hostile),
            scalar("n", Scalar.INT64, "2"),
            scalar("key", Scalar.STRING, "a"));

    assertThat(bench.rows(query))
        .containsExactly(
            "SELECT current_query(), $1, $2 + $3, '@n', @x, '{\"a\":1}'::jsonb?$4 FROM (SELECT -1 x) t,"
                + hostile
                + ",4,@n,1,true");
  }

  @Test
  void positionalParametersMustMatchTheMarks() {
    QueryParameter one = scalar(null, Scalar.INT64, "1");

    assertThat(bench.rows(query("SELECT ? + ?, '?', '{}'::jsonb ?? 'a'", one, one)))
        .containsExactly("2,?,false");
    assertThatThrownBy(() -> bench.submit(query("SELECT ?, ?", one)))
        .hasMessageContaining("2 question marks");
  }

  @Test
  void aParameterStaysApartFromTheWordBeforeIt() {
    String sql = "SELECT * FROM generate_series(1, 3) LIMIT";

    assertThat(bench.rows(query(sql + "@n", scalar("n", Scalar.INT64, "1")))).containsExactly("1");
    assertThat(bench.rows(query(sql + "?", scalar(null, Scalar.INT64, "1")))).containsExactly("1");
  }

  @Test
  void eachTypeOfParameterComesBackAsItWent() {
    String table =
        """
        BOOL|TRUE|true
        INT64|-9223372036854775808|-9223372036854775808
        FLOAT64|-inf|-Infinity
        FLOAT64|0.1|0.1
        NUMERIC|0.000000001|0.000000001
        BIGNUMERIC|1e-38|0.00000000000000000000000000000000000001
        STRING|{"a\\b", NULL}|{"a\\b", NULL}
        BYTES|AP9c|AP9c
        DATE|0001-01-01|0001-01-01
        TIME|01:02:00|01:02:00
        DATETIME|2024-03-31 02:30:00.000001|2024-03-31T02:30:00.000001
        TIMESTAMP|1970-01-01 01:00:00+01|0
        INTERVAL|-1-2 3 -4:5:6.5|-1-2 3 -4:5:6.500
        JSON|{"a": 1}|{"a": 1}
        """;
    for (String line : table.lines().toList()) {
      String[] parts = line.split("\\|", -1);
      Scalar type = Scalar.valueOf(parts[0]);
      SqlValue.Array list = new SqlValue.Array(List.of(new SqlValue.Scalar(parts[1])));
      QuerySpec query =
          query(
              "SELECT @one, @none, @many",
              scalar("one", type, parts[1]),
              scalar("none", type, null),
              new QueryParameter("many", new SqlType.Array(type), list));

      assertThat(bench.rows(query)).containsExactly("%1$s,<null>,[%1$s]".formatted(parts[2]));
    }
    assertThatThrownBy(() -> bench.submit(query("SELECT @p", scalar("p", Scalar.INT64, "1 OR 1"))))
        .hasMessageContaining("Invalid INT64 value");
  }

  @Test
  void valuesKeepAllTheirDigits() {
    postgres.execute(
        """
        CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE t (id serial); INSERT INTO t DEFAULT VALUES;
        ALTER DATABASE %1$s SET extra_float_digits = 0; ALTER DATABASE %1$s SET IntervalStyle = iso_8601
        """
            .formatted(postgres.database));
    String table =
        """
        id FROM t|INT64 1
        4294967295::oid|INT64 4294967295
        0.1::float8 + 0.2|FLOAT64 0.30000000000000004
        'NaN'::float4|FLOAT64 NaN
        1.50::numeric(5,2)|NUMERIC 1.5
        1e-20::numeric(30,20)|BIGNUMERIC 0.00000000000000000001
        1.0 / 3|BIGNUMERIC 0.33333333333333333333
        5e38|BIGNUMERIC 500000000000000000000000000000000000000
        1200::numeric(2,-2)|BIGNUMERIC 1200
        '\\x00ff'::bytea|BYTES AP8=
        '1500-03-01'::date|DATE 1500-03-01
        '23:59:59.00001'::time|TIME 23:59:59.000010
        '10:00+02'::timetz|STRING 10:00:00+02
        '2024-03-31 02:30'::timestamp|DATETIME 2024-03-31T02:30:00
        '1969-12-31 23:59:59.999999'::timestamptz|TIMESTAMP -1
        '-14 mons 3 days -100:00:00.25'::interval|INTERVAL -1-2 3 -100:0:0.250
        '0'::interval|INTERVAL 0-0 0 0:0:0
        '{"n": 1e400}'::json|JSON {"n": 1e400}
        1234.5::money|STRING $1,234.50
        B'1'|STRING 1
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid|STRING a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        ROW(1, 'a b')|STRING (1,"a b")
        ARRAY['NULL', '{', '']|ARRAY<STRING> [NULL,{,]
        ARRAY['ok'::mood]|ARRAY<STRING> [ok]
        ARRAY[box '(1,1),(0,0)']|ARRAY<STRING> [(1,1),(0,0)]
        '{}'::int[]|ARRAY<INT64> []
        NULL::date|DATE <null>
        """;
    assertThat(table.lines().map(line -> line.split("\\|", -1)))
        .allSatisfy(parts -> assertThat(bench.typed(parts[0])).isEqualTo(parts[1]));
  }

  @Test
  void aValueThatBigQueryCannotHoldIsAnErrorThatNamesItsColumn() {
    List<String> values =
        List.of(
            "'NaN'::numeric(5,2)",
            "'Infinity'::numeric",
            "1e-39",
            "6e38",
            "'infinity'::date",
            "'0001-01-01 BC'::date",
            "'10000-01-01'::timestamp",
            "'-infinity'::timestamptz",
            "'24:00'::time",
            "ARRAY[1, NULL]",
            "ARRAY[[1], [2]]",
            "'[0:1]={1,2}'::int[]");

    assertThat(values)
        .allSatisfy(value -> {
          JobError error = bench.errorOf("SELECT 1, " + value + " AS odd");
          assertThat(error.reason()).isEqualTo("invalidQuery");
          assertThat(error.message()).contains("odd");
        });
  }

  @Test
  void unnamedAndRepeatedColumnsGetNamesOfTheirOwn() {
    assertThat(bench.page(bench.submit("SELECT 1, 2 a, 3 \"A\", 4")).schema())
        .extracting(Column::name)
        .containsExactly("f0_", "a", "A_1", "f1_");
  }

  @Test
  void aDryRunGivesTheSchemaAndRunsNothing() {
    postgres.execute("CREATE SEQUENCE s; CREATE TABLE t (a int)");

    assertThat(describe("SELECT nextval('s') n, '{}'::jsonb ? 'a' has"))
        .containsExactly(new Column("n", Scalar.INT64), new Column("has", Scalar.BOOL));
    assertThat(describe("INSERT INTO t VALUES (nextval('s'))")).isEmpty();
    assertThat(describe("DROP TABLE t")).isEmpty();
    assertThat(describe("SELECT nextval('s'); DROP TABLE t; SELECT 1")).isEmpty();
    assertThatThrownBy(() -> describe("SELECT b FROM t"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("column \"b\" does not exist");

    assertThat(postgres.column("SELECT is_called FROM s UNION ALL SELECT true FROM t"))
        .containsExactly("f");
  }

  @ParameterizedTest
  @EnumSource(PreferQueryMode.class)
  void aDryRunRunsNothingInAnyModeOfTheDriver(PreferQueryMode mode) {
    postgres.execute("CREATE TABLE t AS SELECT 1");
    String url = Postgres.shared().url(postgres.database) + "?preferQueryMode=" + mode.value();
    bench = postgres.open(PostgresBench.settings(url, Postgres.USER), PostgresBench.PATIENT);

    describe("DELETE FROM t");

    assertThat(postgres.column("TABLE t")).containsExactly("1");
  }

  @Test
  void aMarkWithoutItsValueIsTheQuerysFault() {
    assertThat(bench.errorOf("SELECT $1").reason()).isEqualTo("invalidQuery");
    assertThat(bench.errorOf("CREATE TABLE t AS SELECT $1").reason()).isEqualTo("invalidQuery");
  }

  @Test
  void theDefaultDatasetIsASchemaForThatJobAlone() {
    postgres.execute("CREATE SCHEMA \"it's\"; CREATE TABLE \"it's\".t AS SELECT 7");

    assertThat(bench.rows(new QuerySpec("TABLE t", List.of(), "it's", null, false)))
        .containsExactly("7");
    assertThat(bench.errorOf("TABLE t").message()).contains("does not exist");
    assertThat(bench.submit(new QuerySpec("SELECT 1", List.of(), "none", null, false)).end())
        .hasValueSatisfying(error -> assertThat(error.reason()).isEqualTo("notFound"));
  }

  private List<Column> describe(String sql) {
    return bench.backend.describe(QuerySpec.of(sql), bench.plan(sql));
  }
}
