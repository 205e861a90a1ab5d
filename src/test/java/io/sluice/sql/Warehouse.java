package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Column;
import io.sluice.model.QueryParameter;
import io.sluice.model.Refusal;
import io.sluice.model.SqlType;
import io.sluice.model.SqlType.Scalar;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;

/** A real DuckDB with a few tables, which runs GoogleSQL and shows the result as text. */
final class Warehouse {
  static final Instant NOW = Instant.parse("2024-03-15T12:30:45.123456Z");

  private static final Connection DATABASE = open();
  private static final Map<String, Table> TABLES = new HashMap<>();

  static {
    // Narrow and zoned types, as a Parquet file has them.
    TABLES.put(
        "shop.orders",
        new Table(
            """
            (FROM (VALUES
              (1, 'ann', 2147483647, 1.25::DECIMAL(5,2), '2024-01-01 10:00:00+02'::TIMESTAMPTZ, ['a', 'b']),
              (2, 'bob', 1, 2.50, '2024-01-02 00:00:00+00', []),
              (3, 'ann', NULL, NULL, NULL, NULL)) v(id, "Customer", units, price, placed, tags))\
            """,
            List.of(
                new Column("id", Scalar.INT64),
                new Column("Customer", Scalar.STRING),
                new Column("units", Scalar.INT64),
                new Column("price", Scalar.NUMERIC),
                new Column("placed", Scalar.TIMESTAMP),
                new Column("tags", new SqlType.Array(Scalar.STRING)))));
    Table jobs =
        define(
            "jobs",
            """
            SELECT *, creation_time AS period_start, total_slot_ms AS period_slot_ms FROM UNNEST([
              STRUCT('job_1' AS job_id, 'alpha' AS project_id, 'a@example.com' AS user_email,
                'DONE' AS state, 'INTERACTIVE' AS priority, 'admin:US.prod' AS reservation_id,
                TIMESTAMP '2024-03-15 12:00:00' AS creation_time,
                TIMESTAMP '2024-03-15 12:00:02.5' AS start_time, 6000 AS total_slot_ms,
                1099511627776 AS total_bytes_billed, FALSE AS cache_hit, 'SELECT 1 FROM t' AS query,
                STRUCT('stopped' AS reason, 'Cancelled' AS message) AS error_result,
                [STRUCT('team' AS key, 'etl' AS value), ('env', 'prod')] AS labels),
              ('job_2', 'alpha', 'a@example.com', 'RUNNING', 'INTERACTIVE', 'admin:US.prod',
                '2024-03-15 12:01:00', '2024-03-15 12:02:10', 3000, 0, FALSE, 'SELECT 2', NULL, []),
              ('job_3', 'alpha', 'a@example.com', 'PENDING', 'BATCH', 'admin:US.prod',
                '2024-03-15 12:01:00', NULL, NULL, NULL, NULL, 'SELECT 3', NULL, [])])\
            """);
    for (String view : List.of("JOBS", "JOBS_BY_PROJECT", "JOBS_BY_USER", "JOBS_TIMELINE")) {
      for (String project : List.of("", "my-proj.", "my-proj-123.", "example.com:proj.")) {
        TABLES.put(project + "region-us.INFORMATION_SCHEMA." + view, jobs);
      }
    }
  }

  private Warehouse() {}

  static QueryContext context(QueryParameter... parameters) {
    return new QueryContext(
        path -> Optional.ofNullable(TABLES.get(String.join(".", path))),
        List.of("shop"),
        List.of(parameters),
        NOW);
  }

  static Connection connect() throws SQLException {
    return DATABASE.unwrap(DuckDBConnection.class).duplicate();
  }

  /** The rows, or "refused: " and a refusal, or "error: " and why the query failed as it ran. */
  static String answer(String query, QueryParameter... parameters) {
    return onQueryThread(() -> {
      try {
        return run(Translator.translate(query, context(parameters)));
      } catch (Refusal refusal) {
        return "refused: " + refusal.getMessage();
      }
    });
  }

  static <T> T onQueryThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    DuckDb.newThread(task, "test-query").start();
    try {
      return task.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e.getCause());
    }
  }

  static String run(Translation translation) throws SQLException {
    try (Connection connection = connect();
        PreparedStatement statement = translation.prepare(connection);
        ResultSet rows = statement.executeQuery()) {
      List<Column> columns = translation.columns();
      assertThat(rows.getMetaData().getColumnCount()).isEqualTo(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        assertThat(plain(rows.getMetaData().getColumnTypeName(i + 1)))
            .as(translation.sql())
            .isEqualTo(plain(DuckDb.typeOf(columns.get(i).type())));
      }
      StringJoiner all = new StringJoiner(" | ").setEmptyValue("no rows");
      while (rows.next()) {
        StringJoiner row = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
          row.add(show(rows.getObject(i + 1), columns.get(i).type()));
        }
        all.add(row.toString());
      }
      return all.toString();
    } catch (SQLException e) {
      // SQL that DuckDB cannot even plan is the translator's fault, and never an expected error.
      boolean broken =
          Pattern.compile("(Binder|Parser|Catalog|INTERNAL) Error").matcher(e.getMessage()).find();
      return broken ? "broken: " + e.getMessage() : "error: " + DuckDb.explain(e);
    }
  }

  /** The driver quotes only some field names, and garbles characters such as emoji in them. */
  private static String plain(String typeName) {
    return typeName.replaceAll("[^\\w(),\\[\\]]", "");
  }

  private static String show(Object value, SqlType type) throws SQLException {
    if (value == null) {
      return "NULL";
    }
    if (type instanceof Scalar scalar) {
      return switch (scalar) {
        case BOOL, INT64, FLOAT64 -> value.toString();
        case STRING -> "'" + value.toString().replace("\n", "\\n") + "'";
        case NUMERIC -> "NUMERIC " + ((BigDecimal) value).stripTrailingZeros().toPlainString();
        case BYTES ->
            "BYTES "
                + HexFormat.of()
                    .formatHex(((Blob) value).getBytes(1, (int) ((Blob) value).length()));
        default -> type + " " + value.toString().replaceFirst("\\.0$", "");
      };
    }
    boolean array = type instanceof SqlType.Array;
    Object[] parts =
        array ? (Object[]) ((Array) value).getArray() : ((Struct) value).getAttributes();
    StringJoiner text = new StringJoiner(", ", array ? "[" : "(", array ? "]" : ")");
    for (int i = 0; i < parts.length; i++) {
      text.add(
          show(
              parts[i],
              array
                  ? ((SqlType.Array) type).element()
                  : ((SqlType.Struct) type).fields().get(i).type()));
    }
    return text.toString();
  }

  private static Table define(String name, String query) {
    Translation rows = Translator.translate(query, context());
    String columns =
        rows.columns().stream().map(c -> DuckDb.name(c.name())).collect(Collectors.joining(", "));
    try (Statement statement = DATABASE.createStatement()) {
      statement.execute("CREATE TABLE " + name + " (" + columns + ") AS " + rows.sql());
      return new Table(name, rows.columns());
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private static Connection open() {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("enable_external_access", "false");
    settings.setProperty("memory_limit", "512MB");
    try {
      Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
      try (Statement statement = connection.createStatement()) {
        for (String sql : DuckDb.SETUP) {
          statement.execute(sql);
        }
      }
      return connection;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
