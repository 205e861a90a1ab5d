package io.sluice.model;

import java.util.List;

/**
 * Consecutive rows of a query's result. A TIMESTAMP is given in microseconds since the epoch.
 *
 * @param firstRow the index of the first of these rows, from 0
 */
public record ResultPage(
    List<Column> schema, long totalRows, long firstRow, List<List<SqlValue>> rows) {}
