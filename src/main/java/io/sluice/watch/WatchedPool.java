package io.sluice.watch;

import io.sluice.model.PoolStatus;

/**
 * A pool as far as it is seen.
 *
 * @param complete every project known to use it is watched and fresh
 */
public record WatchedPool(PoolStatus status, boolean complete) {}
