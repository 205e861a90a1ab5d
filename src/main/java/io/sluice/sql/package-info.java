/**
 * GoogleSQL text to admin commands ({@link io.sluice.sql.AdminDdl}) or to DuckDB SQL ({@link
 * io.sluice.sql.Translator}).
 *
 * <p>A query goes from {@code Lexer} through {@code QueryParser} to a tree, which {@code Queries}
 * and {@code Expressions} walk once, resolving each name and typing each expression as they write
 * the SQL. Types come first because most of what the two dialects disagree on depends on them.
 *
 * <p>No word of the user's reaches DuckDB as code. Tables and columns get generated names, literals
 * and field names are quoted anew, and a function exists only if the function table, in this
 * package's resources, says how to compute BigQuery's answer.
 */
@NullMarked
package io.sluice.sql;

import org.jspecify.annotations.NullMarked;
