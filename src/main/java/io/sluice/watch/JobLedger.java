package io.sluice.watch;

import io.sluice.model.Job;
import io.sluice.model.PoolId;
import io.sluice.model.ProjectId;
import io.sluice.stats.WatchStats;
import io.sluice.watch.google.ListedJob;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Turns a project's successive listings into what happened, counting each step of a job once. */
final class JobLedger {
  /** Listings overlap by this much, since a new job may take a while to show in them. */
  static final long OVERLAP_MS = Duration.ofMinutes(1).toMillis();

  /** After a longer outage, jobs that came and went before this are not counted. */
  private static final long LONGEST_CATCH_UP_MS = Duration.ofHours(1).toMillis();

  /** A job that no listing shows for this many polls has been deleted. */
  private static final int POLLS_TO_VANISH = 3;

  private record Ended(long createdAt, long seenAt) {}

  private final ProjectId project;
  private final long watchedSince;
  private final WatchStats stats;
  private final Map<ListedJob.Key, TrackedJob> unfinished = new HashMap<>();
  private final Map<ListedJob.Key, Ended> ended = new HashMap<>();
  private final Map<ListedJob.Key, Long> oldestChild = new HashMap<>();
  private long completeAsOf;

  JobLedger(ProjectId project, WatchStats stats, long now) {
    this.project = project;
    this.stats = stats;
    this.watchedSince = now;
    this.completeAsOf = now;
  }

  Collection<TrackedJob> unfinished() {
    return unfinished.values();
  }

  /** Whether a job is unfinished, or has ended in about the last minute. */
  boolean isBusy() {
    return !unfinished.isEmpty() || !ended.isEmpty();
  }

  /** Every job created before this has been seen already. */
  long recentFrom(long now) {
    return Math.max(completeAsOf - OVERLAP_MS, now - LONGEST_CATCH_UP_MS);
  }

  /** Since when a script's children must be listed to see all that are new or unfinished. */
  long childrenFrom(ListedJob script, long recentFrom) {
    return unfinished.containsKey(script.key())
        ? Math.min(recentFrom, oldestChild.getOrDefault(script.key(), Job.NEVER))
        : script.createdAt();
  }

  LongStream creationTimes() {
    return LongStream.concat(
        unfinished.values().stream().mapToLong(job -> job.listed().createdAt()),
        ended.values().stream().mapToLong(Ended::createdAt));
  }

  /** False for a job whose end has been counted, or that ended unseen and predates the watch. */
  boolean isNews(ListedJob job, long recentFrom) {
    if (unfinished.containsKey(job.key())) {
      return true;
    }
    return !ended.containsKey(job.key())
        && (!job.isDone() || job.createdAt() >= Math.max(recentFrom, watchedSince));
  }

  void record(Poll poll, Function<ListedJob, PoolId> placer, long now) {
    for (ListedJob job : poll.jobs.values()) {
      TrackedJob tracked =
          unfinished.computeIfAbsent(
              job.key(), key -> new TrackedJob(job, poll.parentOf(job), watchedSince));
      if (tracked.hasPassed(job)) {
        continue;
      }
      WatchStats.Line line = new WatchStats.Line(project, placer.apply(job), job.priority());
      tracked.advance(job, line, stats, poll.asOf(), now);
      if (job.isDone()) {
        unfinished.remove(job.key());
        ended.put(job.key(), new Ended(job.createdAt(), now));
      }
    }
    unfinished.values().removeIf(job -> isMissing(job, poll) && job.missed() >= POLLS_TO_VANISH);
    oldestChild.clear();
    for (TrackedJob job : unfinished.values()) {
      if (job.parent != null) {
        oldestChild.merge(job.parent, job.listed().createdAt(), Math::min);
      }
    }
    if (poll.unreachable.isEmpty()) {
      completeAsOf = poll.asOf();
    }
    long horizon = recentFrom(now);
    ended.values().removeIf(job -> Math.max(job.createdAt, job.seenAt) < horizon);
  }

  private static boolean isMissing(TrackedJob job, Poll poll) {
    ListedJob.Key key = job.listed().key();
    return !poll.jobs.containsKey(key) && !poll.unreachable.contains(key.location());
  }
}
