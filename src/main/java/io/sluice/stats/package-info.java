/**
 * Turns events into counters, histograms and peaks, and joins them with the queues' present state
 * in a {@link io.sluice.stats.Snapshot}.
 *
 * <p>A <em>series</em> is what is exported under one name. Each pool and project in use is a
 * <em>member</em> of exactly one series: its own while there are names to spare, otherwise its
 * region's {@code _other}. An event is counted in the series that its member has at that moment and
 * stays there, so no counter falls when a member gains or loses its name.
 */
@NullMarked
package io.sluice.stats;

import org.jspecify.annotations.NullMarked;
