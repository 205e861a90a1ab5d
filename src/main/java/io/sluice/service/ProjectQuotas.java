package io.sluice.service;

import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobRequest;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one project from using up what the whole service has. The queue limits cannot: they hold
 * for each location, any name is a location, and each brings a pool that outlives its jobs.
 */
final class ProjectQuotas {
  private static final int MOST_LOCATIONS = 100;
  private static final int MOST_RESERVATIONS = 5_000;
  private static final int MOST_ASSIGNMENTS = 50_000;
  private static final int MOST_TIMEOUTS = 1_000;
  // As long as the engine keeps an empty on-demand pool.
  private static final long LOCATION_LINGERS_MS = Duration.ofMinutes(15).toMillis();
  private static final long SWEEP_MS = Duration.ofMinutes(1).toMillis();

  private static final class Place {
    int jobs;
    long lastUsed;
  }

  private static final class Holdings {
    final Map<Location, Place> places = new HashMap<>(2);
    int jobs;
  }

  private final long mostJobs;
  private final int mostPlaces;
  private final Map<ProjectId, Holdings> projects = new HashMap<>();
  private final Map<ProjectId, Integer> reservations = new HashMap<>();
  private final Map<ProjectId, Integer> assignments = new HashMap<>();
  private final Map<Resource, Set<TimeoutOption>> timeouts = new HashMap<>();
  private int places;
  private long nextSweep;

  ProjectQuotas(ServiceSettings settings) {
    // An operator who raises the queue limits beyond the half means a project to have that many.
    PerPriority<Integer> queue = settings.engine().queueLimits();
    mostJobs =
        Math.max(settings.maxUnfinishedJobs() / 2, 2L * queue.interactive() + 2L * queue.batch());
    mostPlaces = settings.maxActivePlaces();
  }

  /** Counts the job's location as in use, or refuses it if it is one too many. */
  void enterLocation(JobRequest request, long now) {
    Holdings held = projects.get(request.key().project());
    if (held == null || !held.places.containsKey(request.location())) {
      if (held != null && held.places.size() >= MOST_LOCATIONS) {
        throw Refusal.overQuota(
            "project %s has used its maximum of %s locations in the last 15 minutes."
                .formatted(request.key().project(), MOST_LOCATIONS));
      }
      if (places >= mostPlaces) {
        throw Refusal.overQuota(
            ("the service has had jobs from its maximum of %s pairs of project and location in the"
                    + " last 15 minutes.")
                .formatted(mostPlaces));
      }
    }
    count(request, 0, now);
  }

  /** Why the project may have no further job; null if it may. */
  @Nullable Refusal refusalFor(JobKey key) {
    Holdings held = projects.get(key.project());
    return held == null || held.jobs + Room.weight(key) <= mostJobs
        ? null
        : Refusal.overQuota(
            "project %s holds its maximum of %s unfinished jobs."
                .formatted(key.project(), mostJobs));
  }

  void requireRoomFor(Command.Admin command) {
    switch (command) {
      case Command.CreateReservation create -> {
        ProjectId admin = create.id().project();
        require(admin, reservations.getOrDefault(admin, 0), MOST_RESERVATIONS, "reservations");
      }
      case Command.CreateAssignment create -> {
        ProjectId admin = create.reservation().project();
        require(admin, assignments.getOrDefault(admin, 0), MOST_ASSIGNMENTS, "assignments");
      }
      case Command.SetQueueTimeout set when set.timeout() != null -> {
        Set<TimeoutOption> held = timeouts.getOrDefault(set.option().resource(), Set.of());
        if (!held.contains(set.option())) {
          require(set.option().resource(), held.size(), MOST_TIMEOUTS, "queue timeouts");
        }
      }
      default -> {}
    }
  }

  void record(Event event) {
    switch (event) {
      case Event.JobEvent change ->
          count(change.status().job().request(), Room.growth(change), event.at());
      case Event.ReservationChanged change ->
          tally(reservations, change.reservation().id(), change.action());
      case Event.AssignmentChanged change ->
          tally(assignments, change.assignment().id().reservation(), change.action());
      case Event.QueueTimeoutChanged change -> {
        Resource owner = change.option().resource();
        Set<TimeoutOption> held = timeouts.computeIfAbsent(owner, _ -> new HashSet<>());
        if (change.timeout() == null) {
          held.remove(change.option());
          timeouts.remove(owner, Set.of());
        } else {
          held.add(change.option());
        }
      }
      default -> {}
    }
  }

  /** Forgets the locations that have long been empty. */
  void tick(long now) {
    if (now >= nextSweep) {
      nextSweep = now + SWEEP_MS;
      places = 0;
      for (Holdings held : projects.values()) {
        held.places
            .values()
            .removeIf(at -> at.jobs == 0 && now - at.lastUsed > LOCATION_LINGERS_MS);
        places += held.places.size();
      }
      projects.values().removeIf(held -> held.places.isEmpty());
    }
  }

  private void count(JobRequest request, int jobs, long now) {
    Holdings held = projects.computeIfAbsent(request.key().project(), _ -> new Holdings());
    Place place = held.places.get(request.location());
    if (place == null) {
      place = new Place();
      held.places.put(request.location(), place);
      places++;
    }
    held.jobs += jobs;
    place.jobs += jobs;
    place.lastUsed = now;
  }

  private static void tally(Map<ProjectId, Integer> counts, ReservationId of, Event.Action action) {
    if (action != Event.Action.UPDATE) {
      counts.merge(of.project(), action == Event.Action.CREATE ? 1 : -1, Integer::sum);
      counts.remove(of.project(), 0);
    }
  }

  private static void require(Resource owner, int held, int most, String what) {
    if (held >= most) {
      throw Refusal.overQuota("%s has its maximum of %s %s.".formatted(owner.path(), most, what));
    }
  }
}
