package io.sluice.watch;

import io.sluice.model.Job;
import io.sluice.model.ProjectId;
import io.sluice.stats.WatchStats;
import io.sluice.watch.google.ListedJob;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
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
  private final Map<ListedJob.Key, TrackedJob> open = new HashMap<>();
  private final Map<ListedJob.Key, Ended> ended = new HashMap<>();
  private final Map<ListedJob.Key, Long> oldestChild = new HashMap<>();
  private long completeAsOf;

  JobLedger(ProjectId project, WatchStats stats, long now) {
    this.project = project;
    this.stats = stats;
    this.watchedSince = now;
    this.completeAsOf = now;
  }

  /** The jobs that are unfinished, and those that have ended but still leave something to count. */
  Collection<TrackedJob> open() {
    return open.values();
  }

  /** Whether a job is unfinished, or has ended in about the last minute. */
  boolean isBusy() {
    return !open.isEmpty() || !ended.isEmpty();
  }

  /** Every job created before this has been seen already. */
  long recentFrom(long now) {
    return Math.max(completeAsOf - OVERLAP_MS, now - LONGEST_CATCH_UP_MS);
  }

  /** Since when to list a script's children: the new and unfinished ones, and at its end all. */
  long childrenFrom(ListedJob script, long recentFrom) {
    return open.containsKey(script.key()) && !script.isDone()
        ? Math.min(recentFrom, oldestChild.getOrDefault(script.key(), Job.NEVER))
        : script.createdAt();
  }

  LongStream creationTimes() {
    return LongStream.concat(
        open.values().stream().mapToLong(job -> job.listed().createdAt()),
        ended.values().stream().mapToLong(Ended::createdAt));
  }

  /** False for a job that has been counted in full, or that ended unseen and predates the watch. */
  boolean isNews(ListedJob job, long recentFrom) {
    if (open.containsKey(job.key())) {
      return true;
    }
    return !ended.containsKey(job.key())
        && (!job.isDone() || job.createdAt() >= Math.max(recentFrom, watchedSince));
  }

  void record(Poll poll, Function<ListedJob, Placements.Place> placer, long now) {
    for (ListedJob job : poll.jobs.values()) {
      TrackedJob tracked =
          open.computeIfAbsent(
              job.key(), key -> new TrackedJob(project, job, poll.parentOf(job), watchedSince));
      if (!tracked.hasPassed(job)) {
        tracked.advance(job, placer.apply(job), stats, poll.asOf(), now);
      }
    }
    open.values().removeIf(job -> isMissing(job, poll) && job.missed() >= POLLS_TO_VANISH);
    // Statements first, since one that is open keeps its script open.
    close(poll, job -> !job.isScript(), now);
    oldestChild.clear();
    for (TrackedJob job : open.values()) {
      if (job.parent != null) {
        oldestChild.merge(job.parent, job.listed().createdAt(), Math::min);
      }
    }
    close(poll, job -> job.isScript() && !awaitsChildren(job, poll, now), now);
    if (poll.unreachable.isEmpty()) {
      completeAsOf = poll.asOf();
    }
    long horizon = recentFrom(now);
    ended.values().removeIf(job -> Math.max(job.createdAt, job.seenAt) < horizon);
  }

  private void close(Poll poll, Predicate<ListedJob> which, long now) {
    for (ListedJob job : poll.jobs.values()) {
      TrackedJob tracked = open.get(job.key());
      if (job.isDone() && tracked != null && tracked.isCounted() && which.test(job)) {
        open.remove(job.key());
        ended.put(job.key(), new Ended(job.createdAt(), now));
      }
    }
  }

  /** A statement may stop after its script, or show in the listing only after it. */
  private boolean awaitsChildren(ListedJob script, Poll poll, long now) {
    TrackedJob tracked = open.get(script.key());
    return oldestChild.containsKey(script.key())
        || poll.unreachable.contains(script.key().location())
        || (tracked != null && !tracked.isOverdue(now) && !poll.showedAllChildrenOf(script));
  }

  private static boolean isMissing(TrackedJob job, Poll poll) {
    ListedJob.Key key = job.listed().key();
    return !poll.jobs.containsKey(key) && !poll.unreachable.contains(key.location());
  }
}
