package io.sluice.bench;

/**
 * A saturated queue: {@link #LIMIT} jobs run and {@link #QUEUED} wait, spread evenly over the
 * projects of one pool.
 */
interface EngineCycle {
  int LIMIT = 100;
  int QUEUED = 100_000;

  /**
   * Finishes the oldest running job, which starts another, and submits one for the same project.
   */
  void run();

  int running();

  int queued();
}
