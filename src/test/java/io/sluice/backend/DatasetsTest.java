package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Labels;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.ResultPage;
import io.sluice.query.Backends;
import io.sluice.testing.Parquet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetsTest {
  @TempDir Path home;
  private Path datasets;
  private Workbench bench;

  @BeforeEach
  void open() throws IOException {
    datasets = Files.createDirectories(home.resolve("it's [our] year=2027"));
    bench =
        new Workbench(home.resolve("data"), new BackendSettings.Embedded(4, 256_000_000, datasets));
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private void table(String name, String query) {
    Parquet.write(datasets.resolve("sales/" + name + ".parquet"), query);
  }

  @Test
  void findsATableByEachFormOfItsName() {
    table("orders", "SELECT 7 AS id");
    assertThat(bench.rows("SELECT * FROM sales.orders")).containsExactly("7");
    assertThat(bench.rows("SELECT * FROM `any-project.sales.orders`")).containsExactly("7");
    QuerySpec bare = new QuerySpec("SELECT * FROM orders", List.of(), "sales", null, false);
    assertThat(bench.page(bench.start(bare, Labels.NONE)).totalRows()).isOne();
  }

  @Test
  void seesFilesThatAreAddedReplacedAndRemoved() throws IOException {
    assertThatThrownBy(() -> bench.plan("SELECT * FROM sales.t")).hasMessageContaining("Not found");
    for (String value : List.of("1", "2", "'now text'")) {
      table("t", "SELECT " + value + " AS v");
      assertThat(bench.rows("SELECT v FROM sales.t")).containsExactly(value.replace("'", ""));
    }
    Files.delete(datasets.resolve("sales/t.parquet"));
    assertThat(bench.failure("SELECT v FROM sales.t").reason()).isEqualTo("notFound");
  }

  @Test
  void mapsParquetsTypesWithoutLoss() {
    List<List<String>> cases =
        """
        4294967295::UINTEGER | INT64 | 4294967295
        18446744073709551615::UBIGINT | NUMERIC | 18446744073709551615
        0.1::FLOAT | FLOAT64 | 0.10000000149011612
        12.30::DECIMAL(10,2) | NUMERIC | 12.3
        0.000000000001::DECIMAL(38,20) | BIGNUMERIC | 0.000000000001
        '00000000-0000-0000-0000-00000000002a'::UUID | STRING | 00000000-0000-0000-0000-00000000002a
        'b'::ENUM('a', 'b') | STRING | b
        '{"a":1}'::JSON | JSON | {"a":1}
        TIMESTAMPTZ '1970-01-01 01:00:01+01' | TIMESTAMP | 1000000
        '1970-01-01 00:00:00.001'::TIMESTAMP_MS | TIMESTAMP | 1000
        '1970-01-01 00:00:00.000001'::TIMESTAMP_NS | TIMESTAMP | 1
        INTERVAL '1 day 0.5 seconds' | INTERVAL | 0-0 1 0:0:0.500
        MAP {'k': 1} | ARRAY<STRUCT<key STRING, value INT64>> | [{k,1}]
        [{'a, "b': 1::TINYINT, 'date': [1.5::DECIMAL(2,1)]}] | ARRAY<STRUCT<a, "b INT64, date ARRAY<NUMERIC>>> | [{1,[1.5]}]
        """
            .lines()
            .map(line -> List.of(line.split(" \\| ", -1)))
            .toList();
    for (List<String> expected : cases) {
      table("t", "SELECT " + expected.get(0) + " AS v");
      ResultPage page = bench.page(bench.start("SELECT * FROM sales.t"));
      assertThat(List.of("" + page.schema().get(0).type(), Workbench.show(page.rows().get(0))))
          .as(expected.get(0))
          .isEqualTo(expected.subList(1, 3));
    }
  }

  @Test
  void aColumnThatBigQueryCannotHoldFailsOnlyTheQueriesThatUseIt() {
    table(
        "t",
        "SELECT 1 AS id, [[1]] AS grid, '1970-01-01 00:00:00.000000001'::TIMESTAMP_NS AS fine,"
            + " DATE 'infinity' AS never, {t: TIMETZ '01:00:00+00'} AS zoned");
    assertThat(bench.rows("SELECT * EXCEPT (grid, fine, never, zoned) FROM sales.t"))
        .containsExactly("1");
    for (String column : List.of("grid", "fine", "zoned")) {
      assertThat(bench.failure("SELECT " + column + " FROM sales.t").message())
          .startsWith("Column " + column + " of table sales.t has type");
    }
    assertThat(bench.failure("SELECT never FROM sales.t").message()).contains("1 to 9999");
  }

  @Test
  void aDamagedFileIsRefusedWithoutItsPath() throws IOException {
    table("t", "SELECT 1");
    Files.writeString(datasets.resolve("sales/t.parquet"), "id,name\n1,not Parquet at all\n");
    assertThatThrownBy(() -> bench.plan("SELECT * FROM sales.t"))
        .hasMessageStartingWith("Cannot read table sales.t: ")
        .hasMessageNotContaining(home.toString());
  }

  @Test
  void noNameLeadsOutOfTheFolder() throws IOException {
    table("orders", "SELECT 1");
    Path secret = home.resolve("secret.parquet");
    Parquet.write(secret, "SELECT 'secret'");
    Files.createSymbolicLink(datasets.resolve("sales/link.parquet"), secret);
    for (String from :
        List.of(
            "`sales`.`../../secret`",
            "`..`.secret",
            "`" + home + "`.secret",
            "`sales.ord*`",
            "sales.link",
            "'" + secret + "'",
            "read_parquet('" + secret + "')",
            "duckdb_settings()")) {
      assertThatThrownBy(() -> bench.plan("SELECT * FROM " + from), from)
          .isInstanceOf(Refusal.class);
    }
  }

  @Test
  void aMissingFolderIsRefusedAtOnce() {
    BackendSettings settings = new BackendSettings.Embedded(1, 256_000_000, home.resolve("typo"));
    assertThatThrownBy(() -> Backends.open(settings, bench.results, home))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("typo does not exist");
  }
}
