package io.sluice.sql;

/** What one statement may ask of the translator and of DuckDB's planner. */
final class Limits {
  static final int TEXT_BYTES = 1024 * 1024;
  static final int NESTING = 200;

  /** Operations applied one to the result of another. Planning time grows with its cube. */
  static final int EXPRESSION_HEIGHT = 500;

  /** SELECTs and FROM items. */
  static final int RELATIONS = 2000;

  /** Columns of a SELECT, or fields of a struct with those nested in it. */
  static final int COLUMNS = 10_000;

  static final int STRUCT_DEPTH = 15;

  static final int VARIABLES = 1000;

  /** Characters written for all parts of a query together, which bounds time and memory. */
  static final int WORK = 64 * 1024 * 1024;

  static final int FORMAT_ELEMENTS = 1000;
  static final int NAME_LENGTH = 1024;

  private static final int SQL_LENGTH = 16 * 1024 * 1024;

  private Limits() {}

  static void requireShort(long characters) {
    require(characters, SQL_LENGTH, "characters of translated SQL");
  }

  static void require(long amount, int limit, String what) {
    if (amount > limit) {
      throw new Mistake("The query is too complex: the limit is " + limit + " " + what);
    }
  }
}
