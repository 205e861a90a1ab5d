package io.sluice.bench;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import io.sluice.sql.DuckDb;
import io.sluice.sql.QueryContext;
import io.sluice.sql.Table;
import io.sluice.sql.Translation;
import io.sluice.sql.Translator;
import io.sluice.testing.Parquet;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A join and an aggregation whose hash tables take about a tenth of the memory that all share. */
final class MemoryWorkload {
  static final int QUERIES = 128;
  static final long MEMORY_BYTES = 256_000_000;
  static final String SQL =
      """
      SELECT COUNT(*) AS customers, SUM(spent) AS spent
      FROM (
        SELECT c.name, SUM(o.amount) AS spent
        FROM shop.orders AS o JOIN shop.customers AS c ON o.customer = c.id
        GROUP BY c.name)
      """;

  private static final int CUSTOMERS = 100_000;
  private static final int ORDERS = 400_000;

  /** The values of the one row that every query must give. */
  static final List<String> ANSWER = List.of("" + CUSTOMERS, "" + 3 * ORDERS);

  private final Path datasets;

  MemoryWorkload(Path datasets) {
    this.datasets = datasets;
    Parquet.write(
        file("customers"),
        "SELECT i AS id, md5(i::VARCHAR) AS name FROM range(%s) t(i)".formatted(CUSTOMERS));
    Parquet.write(
        file("orders"),
        "SELECT i * 7919 %% %s AS customer, 1 + i %% 5 AS amount FROM range(%s) t(i)"
            .formatted(CUSTOMERS, ORDERS));
  }

  Path datasets() {
    return datasets;
  }

  /** The query as the embedded backend would run it. */
  Translation translation() {
    Column name = new Column("name", SqlType.Scalar.STRING);
    Map<String, List<Column>> schemas =
        Map.of(
            "customers", List.of(integer("id"), name),
            "orders", List.of(integer("customer"), integer("amount")));
    Table.Resolver tables =
        path ->
            Optional.of(
                new Table(
                    "read_parquet(" + DuckDb.string(file(path.get(1)).toString()) + ")",
                    schemas.get(path.get(1))));
    return Translator.translate(SQL, new QueryContext(tables, List.of(), List.of(), Instant.EPOCH));
  }

  private static Column integer(String name) {
    return new Column(name, SqlType.Scalar.INT64);
  }

  private Path file(String table) {
    return datasets.resolve("shop").resolve(table + ".parquet");
  }
}
