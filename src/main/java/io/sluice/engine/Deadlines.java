package io.sluice.engine;

import static java.util.Comparator.comparingLong;

import io.sluice.model.Job;
import org.jspecify.annotations.Nullable;

/** The jobs that have a deadline, earliest first. */
final class Deadlines {
  private final Heap<LiveJob> byDueTime = new Heap<>(comparingLong(job -> job.sequence));

  long next() {
    return byDueTime.isEmpty() ? Job.NEVER : byDueTime.firstKey();
  }

  /** The job with the earliest deadline, if that has passed. */
  @Nullable LiveJob overdue(long now) {
    return next() <= now ? byDueTime.first() : null;
  }

  /** Files a job under a new time, or under none if that is {@link Job#NEVER}. */
  void file(LiveJob job, long dueAt) {
    if (dueAt == job.dueAt) {
      return;
    }
    if (job.dueAt != Job.NEVER) {
      byDueTime.remove(job.deadlineHandle);
    }
    job.dueAt = dueAt;
    if (dueAt != Job.NEVER) {
      job.deadlineHandle = byDueTime.add(job, dueAt);
    }
  }
}
