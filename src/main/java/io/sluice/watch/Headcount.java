package io.sluice.watch;

import io.sluice.model.Job;

/**
 * A project's unfinished jobs of one priority in one pool, as its last poll showed them.
 *
 * @param oldestCreatedAt of the pending jobs; {@link Job#NEVER} if there is none
 * @param heldBack one of them waits for a place in the pool
 */
record Headcount(int running, int pending, long oldestCreatedAt, boolean heldBack) {
  static final Headcount NONE = new Headcount(0, 0, Job.NEVER, false);

  static Headcount of(TrackedJob job) {
    return job.listed().hasStarted()
        ? new Headcount(1, 0, Job.NEVER, false)
        : new Headcount(0, 1, job.listed().createdAt(), job.waitsForAPlace());
  }

  Headcount plus(Headcount other) {
    return new Headcount(
        running + other.running,
        pending + other.pending,
        Math.min(oldestCreatedAt, other.oldestCreatedAt),
        heldBack || other.heldBack);
  }
}
