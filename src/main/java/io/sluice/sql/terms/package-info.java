/**
 * Typed expressions in DuckDB's SQL. A {@link io.sluice.sql.terms.Term} is made from others by a
 * coercion, a cast or a function of the table in this package's resources. Nothing here knows a
 * name's scope, a table or a query.
 */
@NullMarked
package io.sluice.sql.terms;

import org.jspecify.annotations.NullMarked;
