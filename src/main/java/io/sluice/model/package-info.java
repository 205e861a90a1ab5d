/**
 * The vocabulary that every other package shares: jobs, pools, commands, events and snapshots.
 *
 * <p>Times are milliseconds since the epoch. Constructors refuse illegal values with a {@link
 * io.sluice.model.Refusal} that can be shown to the user, so a value that exists is valid.
 */
@NullMarked
package io.sluice.model;

import org.jspecify.annotations.NullMarked;
