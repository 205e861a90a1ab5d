package io.sluice.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that a client wants run.
 *
 * @param defaultDataset the dataset of tables that are named without one
 * @param destination where the client wants the result; only a simulated backend accepts one
 * @param legacySql only a simulated backend accepts it
 */
public record QuerySpec(
    String text,
    List<QueryParameter> parameters,
    @Nullable String defaultDataset,
    @Nullable TableId destination,
    boolean legacySql) {
  public static final int LONGEST_TEXT = 1 << 20;

  public QuerySpec {
    Checks.storable("query", text, LONGEST_TEXT);
    if (defaultDataset != null) {
      Checks.storable("default dataset", defaultDataset, 1024);
    }
    parameters = List.copyOf(parameters);
  }

  /** Refuses what only a simulated backend accepts. */
  public void requireRunnable() {
    if (destination != null) {
      throw Refusal.invalid(
          "A destination table is not supported: a query's rows go only to its result.");
    }
    if (legacySql) {
      throw Refusal.invalid(
          "Legacy SQL is not supported: set useLegacySql to false, or give bq"
              + " --nouse_legacy_sql.");
    }
  }

  /** Roughly how much memory it takes. */
  public long characters() {
    return text.length() + (parameters.isEmpty() ? 0L : parameters.toString().length());
  }

  public static QuerySpec of(String text) {
    return new QuerySpec(text, List.of(), null, null, false);
  }
}
