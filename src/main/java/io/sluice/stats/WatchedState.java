package io.sluice.stats;

import io.sluice.model.PoolId;
import io.sluice.model.QueueState;
import io.sluice.model.RegionalProject;
import java.util.List;

/** Queues that are seen from outside, and so only in part. */
public interface WatchedState extends QueueState {
  /** How much of a pool is seen. */
  enum Sight {
    /** Every project known to use it is watched and fresh. */
    COMPLETE,
    /** The watched projects are fresh, but others use it, or may. */
    PARTIAL,
    /** A watched project that uses it is stale, or none is watched. */
    BLIND
  }

  Sight sight(PoolId pool);

  /** Whether a recent poll has shown the project's jobs there. */
  boolean isFresh(RegionalProject project);

  /** The reservations that only unwatched projects use. {@link #pools} leaves them out. */
  List<PoolId> unwatchedPools();
}
