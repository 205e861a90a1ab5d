/**
 * Runs queries on another database, in that database's own dialect.
 *
 * <p>The text is only scanned, never parsed: an {@code Outline} says how it may safely run, and a
 * {@code Call} holds it with its parameters. An {@code Attempt} runs it once on one of the {@code
 * Connections}. All that differs between databases is in a {@code Dialect}.
 */
@NullMarked
package io.sluice.backend.jdbc;

import org.jspecify.annotations.NullMarked;
