/**
 * Holders of leases, over the HTTP API: the command that {@code run} wraps, and the demo's load.
 */
@NullMarked
package io.sluice.client;

import org.jspecify.annotations.NullMarked;
