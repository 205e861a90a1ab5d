/**
 * GoogleSQL text to a tree: {@link io.sluice.sql.syntax.QueryParser} reads {@link
 * io.sluice.sql.syntax.Tokens} into a {@link io.sluice.sql.syntax.Query} of {@link
 * io.sluice.sql.syntax.Expr}s. It knows no table, no function and nothing of DuckDB.
 */
@NullMarked
package io.sluice.sql.syntax;

import org.jspecify.annotations.NullMarked;
