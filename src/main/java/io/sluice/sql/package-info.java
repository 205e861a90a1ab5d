/**
 * GoogleSQL text to admin commands ({@link io.sluice.sql.AdminDdl}) or to DuckDB SQL ({@link
 * io.sluice.sql.Translator}). The subpackages serve only this one.
 *
 * <p>{@code syntax} makes a tree of a query. {@code QueryTranslator} and {@code
 * ExpressionTranslator} walk it once, resolving each name and building the typed SQL of {@code
 * terms}. Types come first because most of what the two dialects disagree on depends on them.
 *
 * <p>No word of the user's reaches DuckDB as code. Tables and columns get generated names, literals
 * and field names are quoted anew, and a function exists only if the function table says how to
 * compute BigQuery's answer.
 */
@NullMarked
package io.sluice.sql;

import org.jspecify.annotations.NullMarked;
