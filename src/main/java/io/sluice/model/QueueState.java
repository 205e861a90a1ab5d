package io.sluice.model;

import java.util.List;

/** The queues as they are now. Reading visits pools and active projects, never jobs. */
public interface QueueState {
  long now();

  /**
   * Every reservation, each deleted one that still has jobs, and each on-demand pool that had a job
   * in the last 15 minutes. A deleted and a new reservation of one name both appear.
   */
  List<PoolStatus> pools();

  /** What a pool that {@link #pools} leaves out looks like: it has no jobs. */
  PoolStatus emptyPool(PoolId id);

  /** Answers for any project, active or not. */
  PerPriority<QueueAllowance> allowance(RegionalProject project);

  /** How many slots a running job holds. */
  int slotsPerJob();

  Backend backend();

  /** The SQL backend's places, which all pools share. */
  record Backend(int limit, int running) {}
}
