package io.sluice.engine;

import static io.sluice.engine.NaiveState.in;
import static io.sluice.engine.NaiveState.is;
import static io.sluice.engine.NaiveState.ofProject;

import io.sluice.model.Job;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.PoolStatus;
import io.sluice.model.PoolStatus.Limits;
import io.sluice.model.PoolStatus.Load;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import io.sluice.model.WaitReason;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the naive model shows of pools and jobs, found by visiting every job. */
record NaiveReadings(NaiveState state, NaiveRules rules) {
  boolean isDeleted(Placement pool) {
    return pool.pool() instanceof ReservationId && state.reservation(pool).isEmpty();
  }

  Set<WaitReason> waitReasons(Placement pool) {
    return waitReasons(in(pool));
  }

  private Set<WaitReason> waitReasons(Predicate<JobStatus> which) {
    return state.jobs(is(JobState.PENDING).and(which)).stream()
        .map(job -> rules.obstacle(job).orElseThrow())
        .collect(Collectors.toSet());
  }

  PoolStatus status(Placement pool) {
    Limits limits = limits(pool);
    List<PoolStatus.ProjectShare> projects =
        state.jobs(in(pool)).stream()
            .map(job -> job.job().project())
            .distinct()
            .sorted()
            .map(project ->
                new PoolStatus.ProjectShare(
                    project, load(in(pool).and(ofProject(project))), share(pool, project)))
            .toList();
    var slots =
        new PoolStatus.Slots(heldSlots(pool) + slots(limits.idle()), slots(state.running(pool)));
    return new PoolStatus(
        pool.pool(), isDeleted(pool), limits, slots, load(in(pool)), waitReasons(pool), projects);
  }

  JobView view(JobStatus status) {
    Job job = status.job();
    Predicate<JobStatus> peer =
        is(status.state()).and(in(status.placement())).and(ofProject(job.project()));
    if (status.state() == JobState.RUNNING) {
      return new JobView(
          status,
          new JobView.Holding(share(status.placement(), job.project()) / state.count(peer)));
    }
    int position = state.jobs(peer.and(is(job.priority()))).indexOf(status) + 1;
    return new JobView(status, new JobView.Waiting(position, rules.obstacle(status).orElseThrow()));
  }

  private Limits limits(Placement pool) {
    Limits all = rules.limits(pool);
    if (isDeleted(pool)) {
      return new Limits(0, 0, 0, 0, 0, 0, all.interactivePeak(), 0);
    }
    if (!waitReasons(in(pool).and(is(Priority.INTERACTIVE))).contains(WaitReason.BACKEND)) {
      return all;
    }
    int running = state.running(pool);
    return new Limits(
        all.own(),
        all.borrowed(),
        all.idle(),
        running,
        all.target(),
        running,
        all.interactivePeak(),
        Math.min(running, all.batchLimit()));
  }

  private PerPriority<Load> load(Predicate<JobStatus> which) {
    return PerPriority.of(priority -> {
      List<Job> pending =
          state.jobs(is(JobState.PENDING).and(is(priority)).and(which)).stream()
              .map(JobStatus::job)
              .toList();
      return new Load(
          state.count(is(JobState.RUNNING).and(is(priority)).and(which)),
          pending.size(),
          (long) largest(pending, job -> state.now - job.createdAt()),
          largest(
              pending, job -> (double) (state.now - job.createdAt()) / job.queueTimeout().millis()),
          largest(
              pending, job -> state.allowance(job.request().regionalProject(), priority).fill()));
    });
  }

  private static double largest(List<Job> jobs, Function<Job, Number> measure) {
    return jobs.stream().map(measure).mapToDouble(Number::doubleValue).max().orElse(0);
  }

  private double share(Placement pool, ProjectId project) {
    List<ProjectId> running =
        state.jobs(is(JobState.RUNNING).and(in(pool))).stream()
            .map(job -> job.job().project())
            .distinct()
            .toList();
    return running.contains(project) ? (double) heldSlots(pool) / running.size() : 0;
  }

  private long heldSlots(Placement pool) {
    return rules.ownSlots(pool) + slots(rules.limits(pool).borrowed());
  }

  private long slots(int places) {
    return (long) places * state.settings.slotsPerJob();
  }
}
