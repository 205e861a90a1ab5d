package io.sluice.engine;

import static io.sluice.engine.NaiveAdministration.found;
import static io.sluice.engine.NaiveAdministration.require;
import static io.sluice.engine.NaiveState.in;
import static io.sluice.engine.NaiveState.is;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.sluice.engine.NaiveState.Member;
import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.Principal;
import io.sluice.model.Progress;
import io.sluice.model.QueueAllowance;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.WaitReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The rules as slowly and plainly as they can be written, to check the engine against. */
final class NaiveEngine {
  private static final long IDLE_LISTING_MS = Duration.ofMinutes(15).toMillis();

  private record Deadline(long at, JobKey job, EndReason reason) {}

  final NaiveState state;
  final NaiveRules rules;
  final NaiveReadings readings;

  private final Map<JobKey, Long> lastHeard = new HashMap<>();
  private final Set<JobKey> polling = new HashSet<>();
  private final Map<Placement, Set<WaitReason>> reported = new HashMap<>();
  private final List<Event> events = new ArrayList<>();
  private long turns;

  NaiveEngine(EngineSettings settings, long now) {
    state = new NaiveState(settings, now);
    rules = new NaiveRules(state);
    readings = new NaiveReadings(state, rules);
  }

  /** The model after a restart: it has only what a store keeps. */
  NaiveEngine restarted(long now) {
    NaiveEngine next = new NaiveEngine(state.settings, now);
    next.state.sequence = state.sequence;
    next.state.catalog.reservations.addAll(state.catalog.reservations);
    next.state.catalog.assignments.addAll(state.catalog.assignments);
    next.state.catalog.timeouts.putAll(state.catalog.timeouts);
    state.pools.stream()
        .filter(pool -> state.reservation(pool).isPresent())
        .forEach(next.state.pools::add);
    for (JobStatus job : state.jobs) {
      next.state.put(job);
      next.lastHeard.put(job.job().key(), now);
      if (job.run() != null) {
        next.state.starts.add(new NaiveState.Start(Member.of(job), job.run().startedAt() - now));
      }
    }
    return next;
  }

  void advance(long now) {
    state.now = Math.max(state.now, now);
    for (var due = firstDue(); due.isPresent(); due = firstDue()) {
      JobStatus job = found(state.job(due.get().job));
      if (due.get().reason == EndReason.JOB_TIMEOUT) {
        stop(job, EndReason.JOB_TIMEOUT);
      } else {
        end(job, due.get().reason, null);
      }
    }
    for (Placement pool : List.copyOf(state.pools)) {
      if (pool.pool() instanceof PoolId.OnDemand
          && state.count(in(pool)) == 0
          && state.lastUsed.get(pool) + IDLE_LISTING_MS <= state.now) {
        state.pools.remove(pool);
        state.starts.removeIf(start -> start.member().pool().equals(pool));
      }
    }
  }

  void handle(Command command) {
    switch (command) {
      case Command.Submit submit -> submit(submit.request(), submit.details());
      case Command.Finish finish -> {
        JobStatus job = found(state.job(finish.key()));
        if (job.run() == null) {
          end(job, EndReason.CANCELLED, null);
        } else {
          end(
              job,
              finish.failure() == null ? EndReason.SUCCEEDED : EndReason.FAILED,
              finish.failure());
        }
      }
      case Command.Cancel cancel -> stop(found(state.job(cancel.key())), EndReason.CANCELLED);
      case Command.Renew renew -> renew(found(state.job(renew.key())), renew.polling());
      case Command.SetBackendLimit set -> state.backendLimit = set.limit();
      case Command.Admin _ ->
          new NaiveAdministration(state, state.catalog, events::add).handle(command);
    }
  }

  /**
   * Fills the free places and returns all that has happened since the last call.
   *
   * @param preferred chooses among starts whose order the rules leave open, and no others
   */
  List<Event> settle(List<JobKey> preferred) {
    state
        .jobs(is(JobState.PENDING).and(job -> readings.isDeleted(job.placement())))
        .forEach(job -> end(job, EndReason.RESERVATION_DELETED, null));
    for (var next = rules.mayStartNext(); !next.isEmpty(); next = rules.mayStartNext()) {
      JobStatus job = Collections.min(next, comparingInt(each -> rank(each, preferred)));
      events.add(new Event.JobStarted(state.now, start(job)));
    }
    for (Placement pool : List.copyOf(state.pools)) {
      Set<WaitReason> reasons = readings.waitReasons(pool);
      if (!reasons.equals(Objects.requireNonNullElse(reported.put(pool, reasons), Set.of()))) {
        events.add(new Event.WaitReasonsChanged(state.now, pool, reasons));
      }
      if (readings.isDeleted(pool) && state.count(in(pool)) == 0) {
        state.pools.remove(pool);
      }
    }
    List<Event> happened = List.copyOf(events);
    events.clear();
    return happened;
  }

  private void submit(JobRequest request, JobDetails details) {
    require(state.job(request.key()).isEmpty(), Refusal.Kind.DUPLICATE);
    Placement pool = state.catalog.placementOf(request.regionalProject());
    require(
        pool.pool() instanceof ReservationId || state.settings.onDemandSlots() > 0,
        Refusal.Kind.FAILED_PRECONDITION);
    QueueAllowance queue = state.allowance(request.regionalProject(), request.priority());
    var job =
        new JobStatus(
            new Job(state.sequence + 1, request, Principal.ANONYMOUS, state.now, queue.timeout()),
            pool,
            Progress.PENDING);
    boolean waits = rules.obstacle(job).isPresent();
    if (waits && queue.timeout().millis() == -1) {
      events.add(
          new Event.JobRejected(
              state.now, request, pool.pool(), Event.RejectReason.ADMISSION_DENIED));
    } else if (waits && queue.pending() >= queue.limit()) {
      events.add(
          new Event.JobRejected(state.now, request, pool.pool(), Event.RejectReason.QUEUE_FULL));
    } else {
      state.sequence++;
      lastHeard.put(request.key(), state.now);
      polling.remove(request.key());
      state.put(job);
      events.add(new Event.JobSubmitted(state.now, waits ? job : start(job), details));
    }
  }

  private static int rank(JobStatus job, List<JobKey> preferred) {
    int index = preferred.indexOf(job.job().key());
    return index < 0 ? preferred.size() : index;
  }

  private JobStatus start(JobStatus job) {
    if (polling.remove(job.job().key())) {
      lastHeard.put(job.job().key(), state.now);
    }
    state.starts.add(new NaiveState.Start(Member.of(job), ++turns));
    return progress(job, new Progress.Running(state.now, 1, null));
  }

  private void renew(JobStatus job, boolean keepsPolling) {
    if (stopping(job) == null) {
      lastHeard.put(job.job().key(), state.now);
      polling.remove(job.job().key());
      if (keepsPolling && job.run() == null) {
        polling.add(job.job().key());
      }
    }
  }

  private void stop(JobStatus job, EndReason reason) {
    if (job.run() == null) {
      end(job, reason, null);
    } else if (stopping(job) == null) {
      events.add(
          new Event.JobStopping(
              state.now,
              progress(
                  job, new Progress.Running(job.run().startedAt(), job.run().tries(), reason))));
    }
  }

  private void end(JobStatus job, EndReason reason, JobError failure) {
    Progress done =
        stopping(job) == null
            ? new Progress.Done(job.run(), state.now, reason, failure)
            : new Progress.Done(job.run(), state.now, stopping(job), null);
    events.add(new Event.JobEnded(state.now, progress(job, done)));
  }

  private JobStatus progress(JobStatus job, Progress progress) {
    JobStatus next = new JobStatus(job.job(), job.placement(), progress);
    state.put(next);
    return next;
  }

  private Optional<Deadline> firstDue() {
    List<Deadline> deadlines = new ArrayList<>();
    for (JobStatus status : state.jobs) {
      Job job = status.job();
      if (job.request().jobTimeoutMs() > 0 && stopping(status) == null) {
        deadlines.add(
            new Deadline(
                job.createdAt() + job.request().jobTimeoutMs(), job.key(), EndReason.JOB_TIMEOUT));
      }
      if (status.run() == null) {
        deadlines.add(
            new Deadline(
                job.createdAt() + job.queueTimeout().millis(), job.key(), EndReason.QUEUE_TIMEOUT));
      }
      if (job.kind() == JobKind.LEASE && !polling.contains(job.key())) {
        deadlines.add(
            new Deadline(
                lastHeard.get(job.key()) + job.request().leaseTtlMs(),
                job.key(),
                EndReason.LEASE_EXPIRED));
      }
    }
    return deadlines.stream()
        .filter(due -> due.at <= state.now)
        .sorted(comparingLong(Deadline::at))
        .findFirst();
  }

  private static EndReason stopping(JobStatus job) {
    return job.run() == null ? null : job.run().stopping();
  }
}
