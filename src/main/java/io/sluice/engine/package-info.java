/**
 * Decides who runs. It uses only the JDK and has no thread, clock, I/O or logging: time is an
 * argument, and what happened is the return value.
 *
 * <p>A {@code Pool} meters places, and a {@code Group} of pools shares idle ones. Within a pool
 * each {@code Tenant} has a {@code ProjectQueue}, whose jobs wait in {@code Lane}s. The {@code
 * Dispatcher} fills free places. Limits are never stored: they are computed on read from running
 * totals.
 */
@NullMarked
package io.sluice.engine;

import org.jspecify.annotations.NullMarked;
