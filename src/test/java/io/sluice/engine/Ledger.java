package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.QueueState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows an engine's events as a store does, and checks what must hold after every step. It knows
 * nothing of who should go next, and is quick enough for thousands of jobs.
 */
final class Ledger {
  private final EngineSettings settings;
  private final List<Event.AdminEvent> changes = new ArrayList<>();
  private final Map<JobKey, JobStatus> unfinished = new LinkedHashMap<>();

  Ledger(EngineSettings settings) {
    this.settings = settings;
  }

  /** A new engine with all that was stored. It has yet to be told the backend's limit. */
  Engine restore(long now, long lastSequence) {
    Engine engine = new Engine(settings, now, lastSequence);
    changes.forEach(engine::restore);
    unfinished.values().forEach(engine::restore);
    return engine;
  }

  /** Takes in one step of the engine. */
  void check(List<Event> events, Engine engine) {
    List<JobStatus> started = new ArrayList<>();
    for (Event event : events) {
      assertThat(event.at()).isEqualTo(engine.now());
      if (event instanceof Event.JobEvent change) {
        follow(change, started);
      } else if (event instanceof Event.QueueMoved move) {
        follow(move);
      } else if (event instanceof Event.AdminEvent change) {
        changes.add(change);
      }
    }
    List<PoolStatus> pools = engine.pools();
    checkEveryJobIsCounted(pools);
    started.forEach(job -> checkWithinLimits(job, pools, engine.backend()));
    if (engine.nextWake() > engine.now()) {
      pools.forEach(pool -> checkNothingWaitsBesideAPlace(pool, engine.backend()));
    }
  }

  private void follow(Event.JobEvent event, List<JobStatus> started) {
    JobStatus after = event.status();
    Job job = after.job();
    JobStatus before =
        after.state() == JobState.DONE
            ? unfinished.remove(job.key())
            : unfinished.put(job.key(), after);
    if (event instanceof Event.JobSubmitted) {
      assertThat(before).as("a job is accepted once").isNull();
    } else {
      assertThat(before).as("only an unfinished job changes: %s", event).isNotNull();
      assertThat(after.job()).isEqualTo(before.job());
      assertThat(after.placement()).isEqualTo(before.placement());
      assertThat(after.state().compareTo(before.state()))
          .as("a job only moves forward: %s", event)
          .isGreaterThanOrEqualTo(event instanceof Event.JobStopping ? 0 : 1);
    }
    if (event instanceof Event.JobStarted) {
      assertThat(event.at())
          .as("a job never starts late")
          .isLessThan(Math.min(job.queueDeadline(), job.jobDeadline()));
    }
    if (after.state() == JobState.RUNNING && !(event instanceof Event.JobStopping)) {
      started.add(after);
    }
  }

  private void follow(Event.QueueMoved move) {
    List<Job> jobs =
        unfinished.values().stream()
            .filter(
                NaiveState.is(JobState.PENDING)
                    .and(NaiveState.in(move.from()))
                    .and(NaiveState.ofProject(move.project())))
            .map(JobStatus::job)
            .toList();
    assertThat(jobs)
        .hasSize(move.jobs().interactive() + move.jobs().batch())
        .allMatch(job -> job.sequence() <= move.lastSequence());
    jobs.forEach(job -> unfinished.put(job.key(), new JobStatus(job, move.to(), Progress.PENDING)));
  }

  /** What was accepted and has not ended is what the pools show as pending or running. */
  private void checkEveryJobIsCounted(List<PoolStatus> pools) {
    record Bucket(PoolId pool, Priority priority, JobState state) {}
    Map<Bucket, Integer> missing = new HashMap<>();
    for (JobStatus job : unfinished.values()) {
      missing.merge(new Bucket(job.pool(), job.job().priority(), job.state()), 1, Integer::sum);
    }
    for (PoolStatus pool : pools) {
      for (Priority priority : Priority.values()) {
        PoolStatus.Load load = pool.load().get(priority);
        missing.merge(
            new Bucket(pool.id(), priority, JobState.PENDING), -load.pending(), Integer::sum);
        missing.merge(
            new Bucket(pool.id(), priority, JobState.RUNNING), -load.running(), Integer::sum);
      }
    }
    missing.values().removeIf(jobs -> jobs == 0);
    assertThat(missing).as("jobs that the pools miscount").isEmpty();
  }

  private static void checkWithinLimits(
      JobStatus started, List<PoolStatus> pools, QueueState.Backend backend) {
    PoolStatus pool =
        pools.stream()
            .filter(p -> !p.deleted() && p.id().equals(started.pool()))
            .findAny()
            .orElseThrow();
    // A threshold counts what is borrowed, so only a pool that cannot borrow can be seen above it.
    int limit = pool.id() instanceof PoolId.OnDemand ? pool.limits().own() : pool.limits().limit();
    assertThat(running(pool)).as("no start exceeds a limit: %s", pool).isLessThanOrEqualTo(limit);
    if (started.job().kind() == JobKind.QUERY) {
      assertThat(backend.running())
          .as("no start exceeds the backend's limit")
          .isLessThanOrEqualTo(backend.limit());
    }
  }

  private void checkNothingWaitsBesideAPlace(PoolStatus pool, QueueState.Backend backend) {
    PoolStatus.Limits limits = pool.limits();
    if (pool.load().interactive().pending() > 0) {
      assertThat(running(pool))
          .as("interactive jobs wait only at the limit shown")
          .isGreaterThanOrEqualTo(limits.limit());
    }
    int threshold = limits.own() + limits.borrowed() + limits.idle();
    boolean hasPlace =
        running(pool) < threshold && (limits.target() == 0 || running(pool) < limits.target());
    boolean batchIsOpen = pool.load().batch().running() < limits.batchLimit();
    assertThat(unfinished.values())
        .as("no eligible job waits beside a free place")
        .noneMatch(job ->
            hasPlace
                && job.state() == JobState.PENDING
                && job.pool().equals(pool.id())
                && (job.job().priority() == Priority.INTERACTIVE || batchIsOpen)
                && (job.job().kind() == JobKind.LEASE || backend.running() < backend.limit()));
  }

  private static int running(PoolStatus pool) {
    return pool.load().interactive().running() + pool.load().batch().running();
  }
}
