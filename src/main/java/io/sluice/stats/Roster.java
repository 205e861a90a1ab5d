package io.sluice.stats;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Job;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolId;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueAllowance;
import io.sluice.model.QueueState;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The pools and projects in use: finds them for each event, and forgets them when idle. */
final class Roster {
  /** A queue that is fuller than this has its name, even past the cap. */
  static final double CROWDED_FILL = 0.1;

  static final int RESERVE_PROJECT_NAMES = 1_000;
  static final int RESERVE_POOL_NAMES = 200;

  /** Past this many folded projects, idle ones do not linger: refusals alone can bring millions. */
  static final int MOST_LINGERING = 20_000;

  final Names<ProjectSeries, TrackedProject> projectNames;
  final Names<PoolSeries, TrackedPool> poolNames;

  // Two levels, so that a look-up makes no key.
  private final Map<Location, Map<ProjectId, TrackedProject>> projects = new HashMap<>();
  private final Map<PoolId, TrackedPool> reservations = new LinkedHashMap<>();
  private final NavigableSet<TrackedProject> reviews =
      new TreeSet<>(
          Comparator.<TrackedProject>comparingLong(project -> project.reviewAt)
              .thenComparing(project -> project.owner.project())
              .thenComparing(project -> project.owner.location()));

  Roster(StatsSettings settings) {
    projectNames = new Names<>(settings.maxProjects(), RESERVE_PROJECT_NAMES, ProjectSeries::new);
    poolNames = new Names<>(settings.maxOnDemandPools(), RESERVE_POOL_NAMES, PoolSeries::new);
  }

  @Nullable TrackedProject find(ProjectId id, Location location) {
    Map<ProjectId, TrackedProject> inLocation = projects.get(location);
    return inLocation == null ? null : inLocation.get(id);
  }

  @Nullable TrackedPool find(PoolId id) {
    if (id instanceof ReservationId) {
      return reservations.get(id);
    }
    TrackedProject project = find(id.project(), id.location());
    TrackedProject.Stay stay = project == null ? null : project.stayIn(id);
    return stay == null ? null : stay.pool;
  }

  /** A project's stay in a pool. Either may be new. */
  TrackedProject.Stay stay(ProjectId id, PoolId pool, long now) {
    TrackedProject project = find(id, pool.location());
    if (project == null) {
      project = addProject(new RegionalProject(id, pool.location()), now);
    }
    TrackedProject.Stay stay = project.stayIn(pool);
    if (stay != null) {
      return stay;
    }
    return project.enter(
        pool instanceof ReservationId reservation
            ? reservation(reservation, now)
            : poolNames.add(project.owner, now, series -> new TrackedPool(pool, series, now)));
  }

  TrackedPool reservation(ReservationId id, long now) {
    return reservations.computeIfAbsent(
        id, key -> new TrackedPool(id, new PoolSeries(id.location().name(), id.label(), now), now));
  }

  Collection<TrackedPool> reservations() {
    return reservations.values();
  }

  /** The project's queue is crowded, so it and its on-demand pool need their names. */
  void crowded(TrackedProject.Stay stay, long now) {
    projectNames.crowded(stay.project(), now);
    poolNames.crowded(stay.pool, now);
  }

  /** Visits the reservations, the reserve of names and the projects that are due; no others. */
  void review(QueueState state) {
    long now = state.now();
    while (!reviews.isEmpty() && reviews.first().reviewAt <= now) {
      endStays(reviews.first(), now, stay -> stay.endsAt(now) <= now);
    }
    forgetExcess(now);
    reservations.values().removeIf(pool -> pool.isLongDeleted(now));
    Predicate<RegionalProject> isCrowded =
        project -> {
          PerPriority<QueueAllowance> queues = state.allowance(project);
          return Math.max(queues.interactive().fill(), queues.batch().fill()) > CROWDED_FILL;
        };
    projectNames.review(now, isCrowded);
    poolNames.review(now, isCrowded);
  }

  private TrackedProject addProject(RegionalProject id, long now) {
    TrackedProject project =
        projectNames.add(id, now, series -> new TrackedProject(id, series, now));
    projects.computeIfAbsent(id.location(), key -> new HashMap<>()).put(id.project(), project);
    reviews.add(project);
    return project;
  }

  private void forgetExcess(long now) {
    int excess = projectNames.folded().size() - MOST_LINGERING;
    if (excess > 0) {
      projectNames.folded().stream()
          .filter(project -> project.jobs == 0 && !hasNamedOnDemandPool(project))
          .limit(excess)
          .toList()
          .forEach(project -> endStays(project, now, stay -> true));
    }
  }

  private static boolean hasNamedOnDemandPool(TrackedProject project) {
    return project.stays.stream().anyMatch(stay -> isOnDemand(stay) && !stay.pool.series.isOther());
  }

  private static boolean isOnDemand(TrackedProject.Stay stay) {
    return stay.pool.id instanceof PoolId.OnDemand;
  }

  private void endStays(TrackedProject project, long now, Predicate<TrackedProject.Stay> isOver) {
    reviews.remove(project);
    project.reviewAt = Job.NEVER;
    for (Iterator<TrackedProject.Stay> stays = project.stays.iterator(); stays.hasNext(); ) {
      TrackedProject.Stay stay = stays.next();
      if (isOver.test(stay)) {
        stays.remove();
        if (isOnDemand(stay)) {
          poolNames.remove(stay.pool, now);
        }
      } else {
        // A stay that begins later cannot end sooner, so new ones need no earlier review.
        project.reviewAt = Math.min(project.reviewAt, stay.endsAt(now));
      }
    }
    if (project.stays.isEmpty()) {
      forget(project, now);
    } else {
      reviews.add(project);
    }
  }

  private void forget(TrackedProject project, long now) {
    projectNames.remove(project, now);
    Map<ProjectId, TrackedProject> neighbours =
        requireNonNull(projects.get(project.owner.location()));
    neighbours.remove(project.owner.project());
    if (neighbours.isEmpty()) {
      projects.remove(project.owner.location());
    }
  }
}
