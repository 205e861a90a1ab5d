package io.sluice.backend.jdbc;

import static io.sluice.backend.jdbc.Specs.query;
import static io.sluice.backend.jdbc.Specs.scalar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.sluice.backend.BackendSettings;
import io.sluice.backend.Results;
import io.sluice.backend.Workbench;
import io.sluice.backend.Workbench.Started;
import io.sluice.model.QuerySpec;
import io.sluice.model.SqlType.Scalar;
import io.sluice.testing.Child;
import io.sluice.testing.Trino;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The backend on a real Trino, under {@code -Ptrino-backend}. */
class TrinoBackendIT {
  @TempDir Path data;
  private Trino trino;
  private Workbench bench;

  @BeforeEach
  void open() throws IOException {
    trino = Trino.shared();
    bench = open(trino.url(), "data");
  }

  @AfterEach
  void close() {
    if (bench != null) {
      bench.close();
    }
  }

  @Test
  void valuesKeepAllTheirDigits() {
    String table =
        """
        NULL|INT64 <null>
        nan()|FLOAT64 NaN
        0.000000001|NUMERIC 0.000000001
        CAST(1.5 AS decimal(38,10))|BIGNUMERIC 1.5
        X'00ff'|BYTES AP8=
        DATE '1500-03-01'|DATE 1500-03-01
        TIME '01:02:03.123456000'|TIME 01:02:03.123456
        TIME '01:02:03+01:00'|STRING 01:02:03+01:00
        TIMESTAMP '2024-03-31 02:30:00.100'|DATETIME 2024-03-31T02:30:00.100000
        TIMESTAMP '1970-01-01 01:00:00.000001 Europe/Paris'|TIMESTAMP 1
        INTERVAL '-14' MONTH|INTERVAL -1-2 0 0:0:0
        INTERVAL '-1 02:03:04.5' DAY TO SECOND|INTERVAL 0-0 -1 -2:3:4.500
        JSON '{"a":1}'|JSON {"a":1}
        IPADDRESS '10.0.0.1'|STRING 10.0.0.1
        current_timezone()|STRING UTC
        ARRAY[DATE '2024-01-31']|ARRAY<DATE> [2024-01-31]
        MAP(ARRAY['k'], ARRAY[ROW(X'ff', NULL)])|ARRAY<STRUCT<key STRING, value STRUCT<_field_1 BYTES, _field_2 INT64>>> [{k,{/w==,<null>}}]
        CAST(ROW(true, ARRAY[1.5]) AS ROW("a b" boolean, "date" array(decimal(3,1))))|STRUCT<a b BOOL, date ARRAY<NUMERIC>> {true,[1.5]}
        """;
    assertThat(table.lines().map(line -> line.split("\\|", -1)))
        .allSatisfy(parts -> assertThat(bench.typed(parts[0])).isEqualTo(parts[1]));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TIMESTAMP '2024-01-01 00:00:00.000000001'",
        "TIMESTAMP '2023-11-05 01:30:00 America/New_York'",
        "DATE '-0001-01-01'",
        "ARRAY[DATE '1582-10-10']",
        "ARRAY[TIME '01:02:03.123456']",
        "ARRAY[ARRAY[1]]",
        "ARRAY[1, NULL]",
        "CAST(ROW(1) AS ROW(\"a,b\" bigint))"
      })
  void aValueThatBigQueryCannotHoldIsAnErrorThatNamesItsColumn(String value) {
    assertThat(bench.errorOf("SELECT " + value + " AS odd").message()).contains("odd");
  }

  @Test
  void parametersAreBound() {
    QuerySpec query =
        query(
            "SELECT @s, @n, @f, @b, @t, @d, @ts, @none, '@s'",
            scalar("s", Scalar.STRING, "it's"),
            scalar("n", Scalar.NUMERIC, "0.000000001"),
            scalar("f", Scalar.FLOAT64, "-inf"),
            scalar("b", Scalar.BYTES, "AP8="),
            scalar("t", Scalar.TIME, "01:02:03.000004"),
            scalar("d", Scalar.DATETIME, "2024-03-31 02:30:00.000001"),
            scalar("ts", Scalar.TIMESTAMP, "1970-01-01 01:00:00+01"),
            scalar("none", Scalar.TIMESTAMP, null));

    assertThat(bench.rows(query))
        .containsExactly(
            "it's,0.000000001,-Infinity,AP8=,01:02:03.000004,2024-03-31T02:30:00.000001,0,<null>,@s");
  }

  @Test
  void writesCountTheirRowsAndADryRunWritesNothing() {
    bench.execute("CREATE TABLE memory.default.t (n bigint)");
    String insert = "INSERT INTO memory.default.t SELECT regionkey FROM region";

    bench.backend.describe(QuerySpec.of(insert), bench.plan(insert));
    assertThat(bench.execute(insert)).isEqualTo(5);

    assertThat(bench.rows("SELECT count(*) FROM memory.default.t")).containsExactly("5");
    assertThatThrownBy(
            () -> bench.backend.describe(QuerySpec.of("SELECT x"), bench.plan("SELECT x")))
        .hasMessageContaining("cannot be resolved");
  }

  @Test
  void nothingOfOneJobsSessionReachesTheNext() {
    String state = "SHOW SESSION LIKE 'query_max_run_time'";
    List<String> before = bench.rows(state);

    bench.execute("SET SESSION query_max_run_time = '1h'");
    bench.execute("USE memory.default");

    assertThat(bench.rows(state)).isEqualTo(before);
    assertThat(bench.rows("SELECT current_catalog")).containsExactly("tpch");
  }

  @Test
  void aCancelledWriteIsNeitherASuccessNorSaidToHaveStopped() {
    String sql =
        "CREATE TABLE memory.default.never AS SELECT max(quantity) n FROM tpch.sf10000.lineitem";
    Started write = bench.submit(sql);
    await().atMost(Child.PATIENCE).until(() -> trino.statesOf(sql).contains("RUNNING"));

    write.execution().cancel();

    assertThat(write.end().orElseThrow().message()).contains("outcome is unknown");
    await().atMost(Child.PATIENCE).until(() -> trino.statesOf(sql).contains("USER_CANCELED"));
  }

  @Test
  void aJobCanBeCancelledWhileTheServerQueuesEverything() throws IOException {
    HttpServer full =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String address = "//127.0.0.1:" + full.getAddress().getPort();
    byte[] queued =
        """
        {"id": "q", "infoUri": "http:%1$s", "nextUri": "http:%1$s/next", "stats": {"state": "QUEUED",
          "progressPercentage": null, "runningPercentage": null}}\
        """
            .formatted(address)
            .getBytes(StandardCharsets.UTF_8);
    Set<String> asked = ConcurrentHashMap.newKeySet();
    full.createContext(
        "/",
        exchange -> {
          asked.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, queued.length);
          exchange.getResponseBody().write(queued);
          exchange.close();
        });
    full.start();
    try (Workbench waiting = open("jdbc:trino:" + address, "waiting")) {
      Started job = waiting.submit("DROP TABLE t");
      await().atMost(Child.PATIENCE).until(() -> asked.contains("GET /next"));

      job.execution().cancel();

      assertThat(job.end().orElseThrow().reason()).isEqualTo("stopped");
      await().atMost(Child.PATIENCE).until(() -> asked.contains("DELETE /next"));
    } finally {
      full.stop(0);
    }
  }

  @Test
  void errorsAreToldApart() {
    assertThat(bench.errorOf("SELEC 1").reason()).isEqualTo("invalidQuery");
    assertThat(bench.errorOf("SELECT 1 / (regionkey - 4) FROM region").message())
        .startsWith("Query failed");
    try (Workbench small =
            open(trino.url() + "?sessionProperties=query_max_memory_per_node:1MB", "small");
        Workbench down = open("jdbc:trino://127.0.0.1:" + Child.freePort(), "down")) {
      assertThat(small.errorOf("SELECT * FROM tpch.sf1.orders ORDER BY comment").reason())
          .isEqualTo("resourcesExceeded");
      assertThat(down.errorOf("DROP TABLE t").reason()).isEqualTo("backendUnavailable");
    }
  }

  private Workbench open(String url, String folder) {
    BackendSettings.Jdbc settings =
        new BackendSettings.Jdbc(url, "sluice", null, trino.driverPath(), 2, 2);
    Database.Patience patience = new Database.Patience(Duration.ZERO, Child.PATIENCE);
    return new Workbench(
        data.resolve(folder),
        Results.Limits.DEFAULT,
        results -> new JdbcBackend(settings, results, patience));
  }
}
