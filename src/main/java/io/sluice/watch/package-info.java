/**
 * Follows the queues of a real BigQuery from outside, by listing its jobs.
 *
 * <p>A job's creation time never changes, so a poll divides the jobs by it: recent ones are listed
 * in every state, older ones only while unfinished, and one that has gone from that listing is
 * looked up among the done. No job is in two listings, so none can slip between them.
 *
 * <p>Everything but {@link io.sluice.watch.Watch} is confined to one thread and is told the time.
 */
@NullMarked
package io.sluice.watch;

import org.jspecify.annotations.NullMarked;
