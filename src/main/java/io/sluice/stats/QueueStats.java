package io.sluice.stats;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobStatus;
import io.sluice.model.Placement;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.QueueState;
import io.sluice.model.Reservation;

/**
 * The statistics of all queues. Confined to the thread that owns the queues, except for {@link
 * #commitTook}; it reads no clock.
 */
public final class QueueStats {
  private final long startedAt;
  private final Roster roster;
  private final Distribution commits = Distribution.ofCommitNanos();

  private long tickedAt;
  private int backendLimit;
  private long backendLimitCuts;

  public QueueStats(StatsSettings settings, long startedAt) {
    this.startedAt = startedAt;
    this.roster = new Roster(settings);
  }

  /** Takes every event, in order. */
  public void record(Event event) {
    switch (event) {
      case Event.JobEvent change -> jobChanged(change);
      case Event.WaitReasonsChanged change -> {
        TrackedPool pool = roster.find(change.placement().pool());
        if (pool != null) {
          pool.waitReasonsChanged(change);
        }
      }
      case Event.JobRejected rejection -> rejected(rejection);
      case Event.QueueMoved move -> moved(move);
      case Event.ReservationChanged change when change.action() != Event.Action.UPDATE -> {
        Reservation reservation = change.reservation();
        Placement placement =
            change.action() == Event.Action.CREATE ? reservation.placement() : null;
        // A stored reservation is older than the process, but its counters are not.
        long at = Math.max(change.at(), startedAt);
        roster.reservation(reservation.id(), at).become(placement, at);
      }
      default -> {}
    }
  }

  /** The periodic pass. It forgets stale series, so memory is bounded without any snapshot. */
  public void tick(QueueState state) {
    roster.review(state);

    tickedAt = state.now();
  }

  /** The state must be the one that the recorded events have led to. */
  public Snapshot snapshot(QueueState state) {
    Census census = new Census(roster, state);
    return new Snapshot(
        state.now(),
        new Snapshot.Instance(startedAt, false),
        startedAt,
        tickedAt,
        census.pools(state.slotsPerJob()),
        census.projects(),
        census.regions(),
        readBackend(state),
        readCommits(),
        null);
  }

  /** Takes every change of the backend's limit, so that no cut falls between two readings. */
  public void backendLimitIs(int limit) {
    if (limit < backendLimit) {
      backendLimitCuts++;
    }
    backendLimit = limit;
  }

  /** Safe to call from any thread. */
  public void commitTook(long nanos) {
    synchronized (commits) {
      commits.add(nanos);
    }
  }

  private void jobChanged(Event.JobEvent event) {
    JobStatus status = event.status();
    Job job = status.job();
    Priority priority = job.priority();
    long now = event.at();
    TrackedProject.Stay stay = roster.stay(job.project(), status.pool(), now);
    LaneCounters counters = stay.counters(priority);
    Progress.Running run = status.run();
    int running = run == null ? 0 : 1;
    int pending = 1 - running;

    if (event instanceof Event.JobSubmitted) {
      stay.add(priority, running, pending, now);
      counters.accepted();
      if (run != null) {
        counters.started(0);
      }
    } else if (event instanceof Event.JobRecovered) {
      stay.add(priority, running, pending, now);
    } else if (event instanceof Event.JobStarted) {
      stay.add(priority, 1, -1, now);
      counters.started(now - job.createdAt());
    } else if (status.progress() instanceof Progress.Done done) {
      stay.add(priority, -running, -pending, now);
      if (run == null) {
        counters.dropped(done.reason(), done.endedAt() - job.createdAt());
      } else {
        counters.finished(done.reason(), done.endedAt() - run.startedAt());
      }
    }
  }

  private void rejected(Event.JobRejected event) {
    Priority priority = event.request().priority();
    TrackedProject.Stay stay =
        roster.stay(event.request().key().project(), event.pool(), event.at());
    stay.add(priority, 0, 0, event.at());
    // A burst can fill a queue between two snapshots, and its first refusal must bear its name.
    if (event.reason() == Event.RejectReason.QUEUE_FULL) {
      roster.crowded(stay, event.at());
    }
    stay.counters(priority).rejected(event.reason());
    stay.project().series.rejected.add(event.reason(), 1);
  }

  private void moved(Event.QueueMoved move) {
    TrackedProject.Stay from = roster.stay(move.project(), move.from().pool(), move.at());
    TrackedProject.Stay to = roster.stay(move.project(), move.to().pool(), move.at());
    for (Priority priority : Priority.values()) {
      from.add(priority, 0, -move.jobs().get(priority), move.at());
      to.add(priority, 0, move.jobs().get(priority), move.at());
    }
  }

  private Snapshot.Backend readBackend(QueueState state) {
    QueueState.Backend backend = state.backend();

    return new Snapshot.Backend(backend.limit(), backend.running(), backendLimitCuts);
  }

  private Distribution readCommits() {
    synchronized (commits) {
      return commits.copy();
    }
  }
}
