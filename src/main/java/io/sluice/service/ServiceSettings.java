package io.sluice.service;

import io.sluice.access.Access;
import io.sluice.engine.EngineSettings;
import io.sluice.stats.StatsSettings;

/**
 * How the service behaves.
 *
 * @param maxUnfinishedJobs beyond this many, pending and running together, submissions are refused
 */
public record ServiceSettings(
    EngineSettings engine,
    StatsSettings stats,
    Declarations declarations,
    int maxUnfinishedJobs,
    Access access) {
  private static final int MOST_JOBS = 1_000_000;
  private static final int FEWEST_PLACES = 1_000;
  private static final int JOBS_PER_PLACE = 10;
  // Eight times what one takes, so that they fit beside a full complement of jobs.
  private static final long HEAP_BYTES_PER_PLACE = 20_000;
  private static final long BYTES_PER_JOB = 400;
  private static final long BYTES_FOR_THE_REST = 96L << 20;

  /** How many pairs of project and location may be in use. Each takes the memory of many jobs. */
  int maxActivePlaces() {
    long fit = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_PLACE;
    return (int) Math.max(FEWEST_PLACES, Math.min(maxUnfinishedJobs / JOBS_PER_PLACE, fit));
  }

  /** How many unfinished jobs a heap of that size holds with room to work. */
  public static int jobsThatFit(long maxHeapBytes) {
    long forJobs = Math.max(maxHeapBytes - BYTES_FOR_THE_REST, maxHeapBytes / 8);
    return (int) Math.min(MOST_JOBS, forJobs / BYTES_PER_JOB);
  }
}
