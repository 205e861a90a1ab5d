package io.sluice.watch;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.Priority;
import io.sluice.stats.WatchStats;
import io.sluice.watch.google.ListedJob;
import org.jspecify.annotations.Nullable;

/** An unfinished job, and how much of its life has been counted. */
final class TrackedJob {
  /** The script that it is a statement of. */
  final ListedJob.@Nullable Key parent;

  private ListedJob listed;
  private WatchStats.@Nullable Line line;
  private boolean submissionCounted;
  private boolean startCounted;
  private long waitCountedTo;
  private long runCountedTo;
  private int pendingPolls;
  private int missedPolls;

  /** What happened before the watch began is not counted. */
  TrackedJob(ListedJob job, ListedJob.@Nullable Key parent, long watchedSince) {
    this.listed = job;
    this.parent = parent;
    submissionCounted = job.createdAt() < watchedSince;
    startCounted = job.startedAt() < watchedSince;
    waitCountedTo = Math.max(job.createdAt(), watchedSince);
    runCountedTo = watchedSince;
  }

  ListedJob listed() {
    return listed;
  }

  /** Where it runs or waits; null for a script that has begun, whose statements stand for it. */
  WatchStats.@Nullable Line line() {
    return line;
  }

  /** Whether it shows that its pool is full: every job is pending for a moment. */
  boolean waitsForAPlace() {
    return !listed.hasStarted()
        && pendingPolls >= 2
        && listed.priority() == Priority.INTERACTIVE
        && listed.nature() == ListedJob.Nature.PLAIN;
  }

  /** Whether that listing lags behind one that was seen before. */
  boolean hasPassed(ListedJob job) {
    return listed.hasStarted() && !job.hasStarted() && !job.isDone();
  }

  /** Notes that a poll did not show it, and returns how many in a row have not. */
  int missed() {
    return ++missedPolls;
  }

  void advance(ListedJob job, WatchStats.Line where, WatchStats stats, long asOf, long now) {
    long startedAt = job.hasStarted() ? job.startedAt() : listed.startedAt();
    boolean ran = startedAt != Job.NEVER;
    listed = job;
    missedPolls = 0;
    pendingPolls = Math.min(2, pendingPolls + 1);
    if (job.isScript() && ran) {
      line = null;
      return;
    }
    line = where;
    WatchStats.Tally tally = stats.tally(where, now);
    if (!submissionCounted && (!job.isScript() || job.isDone())) {
      submissionCounted = true;
      tally.submitted();
    }
    if (ran && !startCounted) {
      startCounted = true;
      tally.started(startedAt - job.createdAt());
    }
    countTime(tally, startedAt, job.isDone() ? job.endedAt() : asOf);
    EndReason reason = job.endReason();
    if (reason != null && ran) {
      tally.finished(reason, Math.max(0, job.endedAt() - startedAt));
    } else if (reason != null) {
      tally.dropped(reason, job.endedAt() - job.createdAt());
    }
  }

  /** Counts only time that is certain to have been spent, so the sums are exact, if late. */
  private void countTime(WatchStats.Tally tally, long startedAt, long until) {
    long waitedTo = Math.max(waitCountedTo, startedAt == Job.NEVER ? until : startedAt);
    long ranMs = Math.max(0, until - Math.max(runCountedTo, startedAt));
    tally.spent(ranMs, waitedTo - waitCountedTo);
    waitCountedTo = waitedTo;
    if (ranMs > 0) {
      runCountedTo = until;
    }
  }
}
