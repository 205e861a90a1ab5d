package io.sluice.sql.syntax;

/** What one statement may ask of the translator and of DuckDB's planner. */
public final class Limits {
  static final int TEXT_BYTES = 1024 * 1024;
  static final int NESTING = 200;

  /** Operations applied one to the result of another. Planning time grows with its cube. */
  private static final int EXPRESSION_HEIGHT = 500;

  /** SELECTs and FROM items. */
  public static final int RELATIONS = 2000;

  /** Columns of a SELECT, or fields of a struct with those nested in it. */
  public static final int COLUMNS = 10_000;

  static final int STRUCT_DEPTH = 15;

  public static final int VARIABLES = 1000;

  /** Characters written for all parts of a query together, which bounds time and memory. */
  public static final int WORK = 64 * 1024 * 1024;

  public static final int FORMAT_ELEMENTS = 1000;
  static final int NAME_LENGTH = 1024;

  private static final int SQL_LENGTH = 16 * 1024 * 1024;

  private Limits() {}

  public static void requireLow(int height) {
    require(height, EXPRESSION_HEIGHT, "operations, each on the result of the last");
  }

  public static void requireShort(long characters) {
    require(characters, SQL_LENGTH, "characters of translated SQL");
  }

  public static void require(long amount, int limit, String what) {
    if (amount > limit) {
      throw new Mistake("The query is too complex: the limit is " + limit + " " + what);
    }
  }
}
