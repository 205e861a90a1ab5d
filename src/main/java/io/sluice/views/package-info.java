/**
 * BigQuery's INFORMATION_SCHEMA, over a copy of the store in a DuckDB of its own.
 *
 * <p>{@code History} keeps the copy current by pulling from the store's feed, so the commit path
 * knows nothing of it. {@code ViewResolver} turns each view that a query names into SQL over that
 * copy, from the definitions in this package's resources, and {@link io.sluice.views.Views} runs
 * the query within its limits.
 */
@NullMarked
package io.sluice.views;

import org.jspecify.annotations.NullMarked;
