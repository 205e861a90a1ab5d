package io.sluice.watch;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.stats.WatchStats;
import io.sluice.watch.google.ListedJob;
import org.jspecify.annotations.Nullable;

/** A job, and how much of its life has been counted. */
final class TrackedJob {
  /** The script that it is a statement of. */
  final ListedJob.@Nullable Key parent;

  private final ProjectId project;
  private ListedJob listed;
  private WatchStats.@Nullable Line line;
  private boolean poolIsGuess;
  private long startedAt = Job.NEVER;
  private long endSeenAt = Job.NEVER;
  private boolean submissionCounted;
  private boolean startCounted;
  private boolean endCounted;
  private long waitCountedTo;
  private long runCountedTo;
  private int pendingPolls;
  private int missedPolls;

  /** What happened before the watch began is not counted. */
  TrackedJob(ProjectId project, ListedJob job, ListedJob.@Nullable Key parent, long watchedSince) {
    this.project = project;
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

  /** Where it runs or waits; null once it has ended, and for a script that has begun. */
  WatchStats.@Nullable Line line() {
    return line;
  }

  /** Whether it shows that its pool is full: every job is pending for a moment. */
  boolean waitsForAPlace() {
    return !listed.hasStarted()
        && !poolIsGuess
        && pendingPolls >= 2
        && listed.priority() == Priority.INTERACTIVE
        && !listed.isScript()
        && listed.nature() != ListedJob.Nature.SPECIAL;
  }

  /** Whether that listing lags behind one that was seen before. */
  boolean hasPassed(ListedJob job) {
    return !job.isDone() && (listed.isDone() || (listed.hasStarted() && !job.hasStarted()));
  }

  /** Whether it has ended, and nothing of its own is left to count. */
  boolean isCounted() {
    return endCounted;
  }

  /** Whether it ended so long ago that what is still unknown of it is no longer waited for. */
  boolean isOverdue(long now) {
    return now - endSeenAt >= JobLedger.OVERLAP_MS;
  }

  /** Notes that a poll did not show it, and returns how many in a row have not. */
  int missed() {
    return ++missedPolls;
  }

  void advance(ListedJob job, Placements.Place place, WatchStats stats, long asOf, long now) {
    listed = job;
    startedAt = job.hasStarted() ? job.startedAt() : startedAt;
    endSeenAt = job.isDone() ? Math.min(endSeenAt, now) : Job.NEVER;
    poolIsGuess = place.isGuess();
    missedPolls = 0;
    pendingPolls = Math.min(2, pendingPolls + 1);
    if (job.isScript() && startedAt != Job.NEVER) {
      // Its statements stand for it.
      line = null;
      endCounted = job.isDone();
      return;
    }
    WatchStats.Line where = new WatchStats.Line(project, place.pool(), job.priority());
    line = job.isDone() ? null : where;
    WatchStats.Tally tally = stats.tally(where, now);
    if (!endCounted && canBeCounted(now)) {
      count(job, tally, asOf);
    } else {
      // Until a pool is told of some time, it works its seconds out from its gauges.
      tally.spent(0, 0);
    }
  }

  /** A count cannot be taken back, so it waits until the pool is known and this is no script. */
  private boolean canBeCounted(long now) {
    return (!poolIsGuess || isOverdue(now)) && (listed.isDone() || !listed.mayBeScript());
  }

  private void count(ListedJob job, WatchStats.Tally tally, long asOf) {
    boolean ran = startedAt != Job.NEVER;
    endCounted = job.isDone();
    if (!submissionCounted) {
      submissionCounted = true;
      tally.submitted();
    }
    if (ran && !startCounted) {
      startCounted = true;
      tally.started(startedAt - job.createdAt());
    }
    countTime(tally, job.isDone() ? job.endedAt() : asOf);
    EndReason reason = job.endReason();
    if (reason != null && ran) {
      tally.finished(reason, Math.max(0, job.endedAt() - startedAt));
    } else if (reason != null) {
      tally.dropped(reason, job.endedAt() - job.createdAt());
    }
  }

  /** Counts only time that is certain to have been spent, so the sums are exact, if late. */
  private void countTime(WatchStats.Tally tally, long until) {
    long waitedTo = Math.max(waitCountedTo, startedAt == Job.NEVER ? until : startedAt);
    long ranMs = Math.max(0, until - Math.max(runCountedTo, startedAt));
    tally.spent(ranMs, waitedTo - waitCountedTo);
    waitCountedTo = waitedTo;
    if (ranMs > 0) {
      runCountedTo = until;
    }
  }
}
