package io.sluice.sql;

import io.sluice.model.Column;
import io.sluice.model.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What translated SQL assumes of the DuckDB that runs it, and how to write and read that SQL. */
public final class DuckDb {
  /** Run these once on a new instance, before its configuration is locked. */
  public static final List<String> SETUP =
      List.of(
          "SET GLOBAL TimeZone = 'UTC'",
          "SET GLOBAL Calendar = 'gregorian'",
          "SET GLOBAL default_null_order = 'nulls_first_on_asc_last_on_desc'",
          "SET GLOBAL ieee_floating_point_ops = false",
          // It would lift a repeated part out of the TRY that is meant to catch its failure.
          "SET GLOBAL disabled_optimizers = 'common_subexpressions'",
          // With it, planning a SELECT that has 40 correlated subqueries takes seconds.
          "SET GLOBAL delim_join_as_cte = false",
          "SET GLOBAL max_expression_depth = 10000",
          // The time zone database's names, without those that ICU adds, such as PST and IST.
          """
          CREATE TYPE zone_id AS ENUM (SELECT name FROM pg_timezone_names()
            WHERE NOT regexp_full_match(name, '[A-Z]{3}|SystemV/.*')
              OR regexp_full_match(name, 'UTC|UCT|GMT|[EMH]ST|[CEMW]ET|PRC|RO[CK]'))""");

  // Address space, of which only what a query reaches is ever touched.
  private static final long STACK_BYTES = 128L << 20;

  private static final Pattern RAISED =
      Pattern.compile("Could not convert string '!(.*)' to BOOL", Pattern.DOTALL);
  private static final Pattern WRAPPING =
      Pattern.compile("^(?:[\\w. ]+(?:Error|Exception): )+|\\. Use TRY.*|\\n.*", Pattern.DOTALL);

  private static final class QueryThread extends Thread {
    QueryThread(Runnable work, String name) {
      super(null, work, name, STACK_BYTES);
    }
  }

  private DuckDb() {}

  /**
   * A thread on which to prepare and execute translated SQL. DuckDB plans by recursion on the
   * caller's stack, and on a thread of the usual size 200 nested queries crash the whole process.
   */
  public static Thread newThread(Runnable work, String name) {
    return new QueryThread(work, name);
  }

  static void requireOwnThread() {
    if (!(Thread.currentThread() instanceof QueryThread)) {
      throw new IllegalStateException("Translated SQL needs a thread from DuckDb.newThread");
    }
  }

  /** What to tell the user about a query that failed on its data, without the generated SQL. */
  public static String explain(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    Matcher raised = RAISED.matcher(message.split("\n\nLINE ", 2)[0]);
    if (raised.find()) {
      return raised.group(1);
    }
    String cause = WRAPPING.matcher(message).replaceAll("");
    if (cause.startsWith("Overflow in multiplication of DECIMAL")) {
      return "NUMERIC overflow: multiplying, dividing and averaging are supported up to about 1e20."
          + " Cast to FLOAT64 for larger values";
    }
    return cause.matches("Overflow in \\w+ of DECIMAL.*") ? "NUMERIC overflow" : cause;
  }

  /**
   * The DuckDB type that holds a GoogleSQL one. A TIMESTAMP is a plain TIMESTAMP in UTC, several
   * times faster than one with a time zone. BIGNUMERIC, JSON and GEOGRAPHY are carried as text.
   */
  public static String typeOf(SqlType type) {
    if (type instanceof SqlType.Array array) {
      return typeOf(array.element()) + "[]";
    }
    if (type instanceof SqlType.Struct struct) {
      List<String> names = fieldNames(struct);
      return IntStream.range(0, names.size())
          .mapToObj(i -> name(names.get(i)) + " " + typeOf(struct.fields().get(i).type()))
          .collect(Collectors.joining(", ", "STRUCT(", ")"));
    }
    return switch ((SqlType.Scalar) type) {
      case BOOL -> "BOOLEAN";
      case INT64 -> "BIGINT";
      case FLOAT64 -> "DOUBLE";
      case NUMERIC -> "DECIMAL(38,9)";
      case STRING, BIGNUMERIC, JSON, GEOGRAPHY -> "VARCHAR";
      case BYTES -> "BLOB";
      case DATETIME, TIMESTAMP -> "TIMESTAMP";
      case DATE, TIME, INTERVAL -> type.toString();
    };
  }

  /** A string literal that holds exactly this text. */
  public static String string(String text) {
    if (text.indexOf(0) >= 0) {
      return "decode(" + bytes(text.getBytes(StandardCharsets.UTF_8)) + ")";
    }
    return "'" + text.replace("'", "''") + "'";
  }

  /** A quoted identifier. */
  public static String name(String text) {
    return '"' + text.replace("\"", "\"\"") + '"';
  }

  static String bytes(byte[] bytes) {
    return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
  }

  /** DuckDB needs a different name for each field, which GoogleSQL does not. */
  static List<String> fieldNames(SqlType.Struct struct) {
    List<String> names = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Column field : struct.fields()) {
      String name = field.name();
      for (int n = names.size() + 1; name.isEmpty() || !taken.add(Namespace.key(name)); n++) {
        name = "_field_" + n;
      }
      names.add(name);
    }
    return names;
  }
}
