package io.sluice.sql;

import io.sluice.model.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a table's name stands for.
 *
 * @param relation trusted DuckDB text that may follow FROM, without an alias: a name, a table
 *     function or a parenthesized query. It takes no parameters
 * @param columns named as in the relation. Each is cast to {@link DuckDb#typeOf}, which is free if
 *     it has that type already; only those that the query uses are read
 * @param spans null if the relation gives the rows themselves
 * @param qualified the columns that may be compared with a name that {@link Resolver#qualify}
 *     completes
 */
public record Table(
    String relation, List<Column> columns, @Nullable Spans spans, Set<String> qualified) {
  /** The only way from a query to data, so also the place to check a permission. */
  @FunctionalInterface
  public interface Resolver {
    /**
     * Called for each table that a query names, however deeply. A {@link Refusal} passes through.
     *
     * @param path the name's parts without quotes, such as {@code [sales, orders]} or {@code
     *     [alpha, region-us, INFORMATION_SCHEMA, JOBS]}; any text but NUL may be in them
     */
    Optional<Table> find(List<String> path);

    /** The full name that a short one stands for, or else the name as it is. */
    default String qualify(String name) {
      return name;
    }
  }

  public Table {
    columns = List.copyOf(columns);
    qualified = Set.copyOf(qualified);
  }

  public Table(String relation, List<Column> columns) {
    this(relation, columns, null, Set.of());
  }
}
