package io.sluice.engine;

import static java.util.Comparator.comparingLong;

import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Placement;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueAllowance;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** All that the naive model knows: plain lists, in which every question is a fresh search. */
final class NaiveState {
  /** A project in a pool. */
  record Member(Placement pool, ProjectId project) {
    static Member of(JobStatus job) {
      return new Member(job.placement(), job.job().project());
    }
  }

  record Start(Member member, long turn) {}

  /** A pool had that many interactive jobs until that time. */
  record Demand(Placement pool, int jobs, long until) {}

  final EngineSettings settings;
  final NaiveCatalog catalog;

  /** The unfinished jobs, in order of submission. */
  final List<JobStatus> jobs = new ArrayList<>();

  /** Oldest first. */
  final List<Placement> pools = new ArrayList<>();

  /** The sequence number of the job with which each member became active. */
  final Map<Member, Long> arrivals = new HashMap<>();

  final List<Start> starts = new ArrayList<>();
  final List<Demand> demands = new ArrayList<>();
  final Map<Placement, Long> lastUsed = new HashMap<>();
  long now;
  long sequence;
  int backendLimit;

  NaiveState(EngineSettings settings, long now) {
    this.settings = settings;
    this.catalog = new NaiveCatalog(settings.hierarchy());
    this.now = now;
  }

  static Predicate<JobStatus> in(Placement pool) {
    return job -> job.placement().equals(pool);
  }

  static Predicate<JobStatus> is(JobState state) {
    return job -> job.state() == state;
  }

  static Predicate<JobStatus> is(Priority priority) {
    return job -> job.job().priority() == priority;
  }

  static Predicate<JobStatus> is(JobKind kind) {
    return job -> job.job().kind() == kind;
  }

  static Predicate<JobStatus> ofProject(ProjectId project) {
    return job -> job.job().project().equals(project);
  }

  List<JobStatus> jobs(Predicate<JobStatus> which) {
    return jobs.stream().filter(which).toList();
  }

  int count(Predicate<JobStatus> which) {
    return (int) jobs.stream().filter(which).count();
  }

  int running(Placement pool) {
    return count(is(JobState.RUNNING).and(in(pool)));
  }

  int runningQueries() {
    return count(is(JobState.RUNNING).and(is(JobKind.QUERY)));
  }

  Optional<JobStatus> job(JobKey key) {
    return jobs.stream().filter(job -> job.job().key().equals(key)).findFirst();
  }

  /** Empty for an on-demand pool and for a deleted reservation. */
  Optional<Reservation> reservation(Placement pool) {
    return catalog.reservations.stream().filter(r -> r.placement().equals(pool)).findFirst();
  }

  long lastStart(Predicate<Member> which) {
    return starts.stream()
        .filter(start -> which.test(start.member()))
        .mapToLong(Start::turn)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  /** Adds a job or replaces it; a job that is done is dropped. */
  void put(JobStatus job) {
    if (!pools.contains(job.placement())) {
      pools.add(job.placement());
    }
    if (count(in(job.placement()).and(ofProject(job.job().project()))) == 0) {
      arrivals.put(Member.of(job), job.job().sequence());
    }
    job(job.job().key())
        .ifPresent(old -> {
          Placement pool = old.placement();
          demands.add(new Demand(pool, count(in(pool).and(is(Priority.INTERACTIVE))), now));
          lastUsed.put(pool, now);
          jobs.remove(old);
        });
    if (job.state() != JobState.DONE) {
      jobs.add(job);
      jobs.sort(comparingLong(status -> status.job().sequence()));
    }
  }

  QueueAllowance allowance(RegionalProject project, Priority priority) {
    return new QueueAllowance(
        count(
            is(JobState.PENDING)
                .and(is(priority))
                .and(job -> job.job().request().regionalProject().equals(project))),
        settings.queueLimits().get(priority),
        catalog.timeout(project, priority));
  }
}
