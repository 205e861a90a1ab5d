package io.sluice.sql;

/**
 * Says that a table has a row for each second of many spans, and that its relation gives the spans.
 * Beside the table's other columns, which do not change within a span, the relation has
 *
 * <ul>
 *   <li>{@code first_second} and {@code last_second}, counted from the epoch and in that order;
 *   <li>{@code horizon}, a stored TIMESTAMP that no row of the span is later than, by which a scan
 *       can skip what is old;
 *   <li>{@code owner}, a number. The spans of one owner never overlap.
 * </ul>
 *
 * @param period the table's column for the start of the second
 * @param key a column of text that names the owner, and is never empty or NULL
 * @param keyIsShared two owners may have the same key
 */
public record Spans(String period, String key, boolean keyIsShared) {
  /** The columns that make a row a span, for a select list. */
  public static final String COLUMNS = "first_second, last_second, horizon, owner";
}
