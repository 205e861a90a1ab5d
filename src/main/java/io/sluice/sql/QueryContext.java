package io.sluice.sql;

import io.sluice.model.QueryParameter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query's meaning depends on, beside its text.
 *
 * @param defaultDataset put before a table name of one part: {@code [dataset]}, {@code [project,
 *     dataset]}, or empty for none
 * @param now the value of {@code CURRENT_TIMESTAMP()} throughout the statement
 * @param caller null if the query may not ask for it
 */
public record QueryContext(
    Table.Resolver tables,
    List<String> defaultDataset,
    List<QueryParameter> parameters,
    Instant now,
    @Nullable Caller caller) {
  public QueryContext {
    defaultDataset = List.copyOf(defaultDataset);
    parameters = List.copyOf(parameters);
  }

  public QueryContext(
      Table.Resolver tables,
      List<String> defaultDataset,
      List<QueryParameter> parameters,
      Instant now) {
    this(tables, defaultDataset, parameters, now, null);
  }
}
