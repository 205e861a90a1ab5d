/** Durable state: events go in a commit at a time, and come back as the state that they left. */
@NullMarked
package io.sluice.store;

import org.jspecify.annotations.NullMarked;
