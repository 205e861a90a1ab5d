package io.sluice.watch;

import io.sluice.model.Job;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.watch.google.JobQuery;
import io.sluice.watch.google.ListedJob;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at a project: which listings it takes, and what they showed. */
final class Poll {
  /** A slice leaves room in its page for jobs that are not known yet. */
  private static final int SLICE = JobQuery.PAGE_SIZE * 9 / 10;

  /** Jobs that were created this close together are looked up by one listing. */
  private static final long NEIGHBOURS_MS = 30_000;

  /** Jobs created since then are listed in every state. */
  final long recentFrom;

  final Map<ListedJob.Key, ListedJob> jobs = new HashMap<>();
  final Set<Location> unreachable = new TreeSet<>();

  private final ProjectId project;
  private final Predicate<Location> isWatched;
  private final JobLedger ledger;
  private final Errand errand;
  private final Map<ListedJob.Key, ListedJob.Key> parents = new HashMap<>();
  private final Map<ListedJob.Key, Set<ListedJob.Key>> children = new HashMap<>();
  private long asOf;

  Poll(
      ProjectId project, Predicate<Location> isWatched, JobLedger ledger, Errand errand, long now) {
    this.project = project;
    this.isWatched = isWatched;
    this.ledger = ledger;
    this.errand = errand;
    this.recentFrom = ledger.recentFrom(now);
    this.asOf = now;
  }

  /** Unless it is thorough, older jobs are listed only if some are known to be unfinished. */
  void run(boolean thorough, Runnable done) {
    listInSlices(JobQuery.States.ALL, recentFrom, Job.NEVER, ledger.creationTimes());
    if (thorough || topLevel().anyMatch(job -> job.createdAt() < recentFrom)) {
      listInSlices(
          JobQuery.States.UNFINISHED,
          0,
          recentFrom - 1,
          topLevel().mapToLong(ListedJob::createdAt));
    }
    errand.then(this::lookUpTheMissing).then(done);
  }

  /** No listing shows an earlier moment than this, by our clock or by Google's. */
  long asOf() {
    return asOf;
  }

  ListedJob.@Nullable Key parentOf(ListedJob job) {
    return parents.get(job.key());
  }

  /** Whether every child of a finished script was listed, be it news or not. */
  boolean showedAllChildrenOf(ListedJob script) {
    return children.getOrDefault(script.key(), Set.of()).size() >= script.childJobs();
  }

  /** Pages come one after another, and slices side by side, so a backlog takes little longer. */
  private void listInSlices(JobQuery.States states, long from, long to, LongStream known) {
    long[] times = known.filter(time -> from <= time && time <= to).sorted().toArray();
    long begin = from;
    for (int i = SLICE; i < times.length; i += SLICE) {
      if (times[i] > begin) {
        list(new JobQuery(states, begin, times[i] - 1, null), null);
        begin = times[i];
      }
    }
    list(new JobQuery(states, begin, to, null), null);
  }

  /** There is no filter on end time, so done jobs are asked for by when they were created. */
  private void lookUpTheMissing() {
    long[] times =
        topLevel()
            .filter(job -> job.createdAt() < recentFrom && !jobs.containsKey(job.key()))
            .filter(job -> !unreachable.contains(job.key().location()))
            .mapToLong(ListedJob::createdAt)
            .sorted()
            .toArray();
    int first = 0;
    for (int i = 0; i < times.length; i++) {
      if (i + 1 == times.length || times[i + 1] - times[i] > NEIGHBOURS_MS) {
        list(new JobQuery(JobQuery.States.DONE, times[first], times[i], null), null);
        first = i + 1;
      }
    }
  }

  private void list(JobQuery query, ListedJob.@Nullable Key parent) {
    errand.list(
        query.of(project),
        page -> {
          asOf = Math.min(asOf, page.answeredAt());
          page.unreachable().stream().filter(isWatched).forEach(unreachable::add);
          page.items().forEach(job -> found(job, parent));
        });
  }

  private void found(ListedJob job, ListedJob.@Nullable Key parent) {
    if (parent != null) {
      children.computeIfAbsent(parent, key -> new HashSet<>()).add(job.key());
    }
    if (!isWatched.test(job.key().location()) || !ledger.isNews(job, recentFrom)) {
      return;
    }
    ListedJob before = jobs.put(job.key(), job);
    if (parent != null) {
      parents.put(job.key(), parent);
    }
    if (job.isScript() && (job.hasStarted() || job.isDone()) && !job.equals(before)) {
      long from = ledger.childrenFrom(job, recentFrom);
      list(new JobQuery(JobQuery.States.ALL, from, Job.NEVER, job.key().id()), job.key());
    }
  }

  private Stream<ListedJob> topLevel() {
    return ledger.open().stream().filter(job -> job.parent == null).map(TrackedJob::listed);
  }
}
