package io.sluice.watch;

import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.ProjectId;
import io.sluice.stats.Coverage;
import io.sluice.stats.WatchStats;
import io.sluice.watch.google.Failure;
import io.sluice.watch.google.ListedJob;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** One project: when to poll it, and what is known of it. */
final class WatchedProject {
  /** What a poll showed is exported for this long. The alerts use the same time. */
  static final long FRESH_MS = Duration.ofMinutes(2).toMillis();

  private static final long IDLE_INTERVAL_MS = Duration.ofSeconds(30).toMillis();
  private static final int IDLE_FACTOR = 6;
  private static final long THOROUGH_EVERY_MS = Duration.ofMinutes(5).toMillis();
  private static final long POOL_MEMORY_MS = Duration.ofMinutes(15).toMillis();

  final ProjectId id;

  private final WatchSettings settings;
  private final Agenda agenda;
  private final Placements placements;
  private final JobLedger ledger;
  private final Chore chore;
  private final Map<PoolId, Long> lastUse = new HashMap<>();
  private final Map<Location, Long> unreachableAfter = new HashMap<>();
  private Map<WatchStats.Line, Headcount> counts = Map.of();
  private long answeredAt;
  private long completeAt;
  private long thoroughAt;

  WatchedProject(
      ProjectId id,
      WatchSettings settings,
      Agenda agenda,
      Placements placements,
      WatchStats stats) {
    this.id = id;
    this.settings = settings;
    this.agenda = agenda;
    this.placements = placements;
    this.ledger = new JobLedger(id, stats, agenda.now());
    this.chore =
        new Chore(
            agenda,
            Chore.Purpose.needing(
                "bigquery.jobs.listAll", Chore.VIEWER, id, "list the jobs of project " + id),
            new Chore.Backoff(settings.interval().multipliedBy(2), Duration.ofMinutes(1)));
  }

  void pollIfDue() {
    if (chore.isDue()) {
      long now = agenda.now();
      Errand errand =
          chore.begin(ledger.isBusy() ? CallQueue.Urgency.URGENT : CallQueue.Urgency.IDLE);
      Poll poll = new Poll(id, settings::covers, ledger, errand, now);
      // Now and then, look for a job that took longer than the overlap to show.
      boolean thorough = now >= thoroughAt || now - completeAt >= FRESH_MS;
      poll.run(thorough, () -> record(poll, errand.firstSentAt(), thorough));
    }
  }

  boolean wasTried() {
    return chore.wasTried();
  }

  /** Whether its jobs have always been closed to us. */
  boolean isClosed() {
    return answeredAt == 0 && chore.isDenied();
  }

  /** When the last complete poll ended; 0 before the first. */
  long completeAt() {
    return completeAt;
  }

  boolean isFresh(Location location, long now) {
    return now - unreachableAfter.getOrDefault(location, answeredAt) < FRESH_MS;
  }

  Map<WatchStats.Line, Headcount> counts() {
    return counts;
  }

  /** The pools that its jobs have been in lately. */
  Set<PoolId> pools() {
    return lastUse.keySet();
  }

  private void record(Poll poll, long beganAt, boolean thorough) {
    long now = agenda.now();
    poll.jobs.values().forEach(job -> placements.learnFrom(id, job));
    ledger.record(poll, job -> place(job, now), now);
    count(now);
    unreachableAfter.keySet().retainAll(poll.unreachable);
    poll.unreachable.forEach(location -> unreachableAfter.putIfAbsent(location, answeredAt));
    answeredAt = now;
    long interval = settings.interval().toMillis();
    long idleInterval = Math.max(interval, Math.min(IDLE_FACTOR * interval, IDLE_INTERVAL_MS));
    // Counted from when it really began, so that on a short budget projects take turns evenly.
    long nextAt = ledger.isBusy() ? beganAt + interval : ownTurn(idleInterval, now);
    if (poll.unreachable.isEmpty()) {
      completeAt = now;
      thoroughAt = thorough ? ownTurn(THOROUGH_EVERY_MS, now) : thoroughAt;
      chore.succeeded(nextAt);
    } else {
      String which = "These locations did not answer: %s.".formatted(poll.unreachable);
      chore.partlyFailed(new Failure(Coverage.ErrorReason.UNREACHABLE, which), nextAt);
    }
  }

  private Placements.Place place(ListedJob job, long now) {
    Placements.Place place = placements.place(id, job);
    // A running script names no reservation, which does not make it an on-demand job.
    if (!job.isScript() || !job.hasStarted()) {
      lastUse.put(place.pool(), now);
    }
    return place;
  }

  private void count(long now) {
    counts = new HashMap<>();
    for (TrackedJob job : ledger.open()) {
      WatchStats.Line line = job.line();
      if (line != null) {
        counts.merge(line, Headcount.of(job), Headcount::plus);
      }
    }
    counts.keySet().forEach(line -> lastUse.put(line.pool(), now));
    lastUse.values().removeIf(at -> now - at >= POOL_MEMORY_MS);
  }

  /** The project's next turn in a round of that length, over which all projects are spread. */
  private long ownTurn(long roundMs, long now) {
    return now + 1 + Math.floorMod(Chore.spreadOf(id.id()) - now - 1, roundMs);
  }
}
