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
 * @param reservationIds the columns that hold reservations' ids, which a bare name may equal
 */
public record Table(
    String relation, List<Column> columns, @Nullable Spans spans, Set<String> reservationIds) {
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

    /** Every name for which {@link #reservationIds} may find something. */
    default Set<String> reservationNames() {
      return Set.of();
    }

    /** The ids that a bare name could mean in the tables found so far. */
    default List<String> reservationIds(String name) {
      return List.of();
    }
  }

  public Table {
    columns = List.copyOf(columns);
    reservationIds = Set.copyOf(reservationIds);
  }

  public Table(String relation, List<Column> columns) {
    this(relation, columns, null, Set.of());
  }
}
