package io.sluice.sql;

import io.sluice.model.SqlType;
import io.sluice.sql.terms.DuckText;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What other packages must know of the DuckDB that runs translated SQL. */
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
              OR regexp_full_match(name, 'UTC|UCT|GMT|[EMH]ST|[CEMW]ET|PRC|RO[CK]'))\
          """);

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

  /** The DuckDB type that holds a GoogleSQL one. */
  public static String typeOf(SqlType type) {
    return DuckText.typeOf(type);
  }

  /** A string literal that holds exactly this text. */
  public static String string(String text) {
    return DuckText.string(text);
  }

  /** A quoted identifier. */
  public static String name(String text) {
    return DuckText.name(text);
  }
}
