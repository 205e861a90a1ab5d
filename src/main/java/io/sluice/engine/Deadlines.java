package io.sluice.engine;

import io.sluice.model.Job;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The jobs that have a deadline, earliest first. */
final class Deadlines {
  private final TreeSet<LiveJob> byDueTime = new TreeSet<>(LiveJob.BY_DUE_TIME);

  // Asked for several times a step, and the tree would find it by walking its whole height.
  private @Nullable LiveJob first;

  long next() {
    return first == null ? Job.NEVER : first.dueAt;
  }

  /** The job with the earliest deadline, if that has passed. */
  @Nullable LiveJob overdue(long now) {
    return next() <= now ? first : null;
  }

  /** Files a job under a new time, or under none if that is {@link Job#NEVER}. */
  void file(LiveJob job, long dueAt) {
    if (dueAt == job.dueAt) {
      return;
    }
    if (job.dueAt != Job.NEVER) {
      remove(job);
    }
    job.dueAt = dueAt;
    if (dueAt != Job.NEVER) {
      byDueTime.add(job);
      if (first == null || LiveJob.BY_DUE_TIME.compare(job, first) < 0) {
        first = job;
      }
    }
  }

  private void remove(LiveJob job) {
    if (job == first) {
      byDueTime.pollFirst();
      first = byDueTime.isEmpty() ? null : byDueTime.first();
    } else {
      byDueTime.remove(job);
    }
  }
}
