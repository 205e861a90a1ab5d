package io.sluice.engine;

import static java.util.Comparator.comparing;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Catalog;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.Priority;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reservations, assignments and options, and what a project inherits from them. */
final class CatalogState implements Catalog {
  private static final Comparator<AssignmentId> BY_NAME =
      comparing((AssignmentId id) -> id.reservation().name()).thenComparing(AssignmentId::name);

  /** At most one assignment exists for each of these. */
  private record Scope(Resource assignee, Location location, Assignment.JobType jobType) {
    static Scope of(Assignment assignment) {
      Location location = assignment.id().reservation().location();
      return new Scope(assignment.assignee(), location, assignment.jobType());
    }
  }

  private final Hierarchy hierarchy;
  private final Map<RegionalProject, TreeMap<String, Reservation>> reservations = new HashMap<>();
  private final Map<RegionalProject, TreeMap<AssignmentId, Assignment>> assignments =
      new HashMap<>();
  private final Map<Scope, Assignment> assignmentsByScope = new HashMap<>();
  private final Map<TimeoutOption, QueueTimeout> timeouts = new HashMap<>();
  private int reservationCount;
  private long version;
  private @Nullable Route latestRoute;

  CatalogState(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
  }

  void apply(Event.AdminEvent event) {
    version++;
    switch (event) {
      case Event.ReservationChanged change -> {
        ReservationId id = change.reservation().id();
        var ofAdmin = reservations.computeIfAbsent(id.admin(), _ -> new TreeMap<>());
        reservationCount -= ofAdmin.size();
        applyTo(ofAdmin, id.name(), change.reservation(), change.action());
        reservationCount += ofAdmin.size();
        reservations.remove(id.admin(), Map.of());
      }
      case Event.AssignmentChanged change -> {
        Assignment assignment = change.assignment();
        RegionalProject admin = assignment.id().reservation().admin();
        var ofAdmin = assignments.computeIfAbsent(admin, _ -> new TreeMap<>(BY_NAME));
        applyTo(ofAdmin, assignment.id(), assignment, change.action());
        applyTo(assignmentsByScope, Scope.of(assignment), assignment, change.action());
        assignments.remove(admin, Map.of());
      }
      case Event.QueueTimeoutChanged change ->
          timeouts.compute(change.option(), (option, old) -> change.timeout());
    }
  }

  private static <K, V> void applyTo(Map<K, V> map, K key, V value, Event.Action action) {
    if (action == Event.Action.DELETE) {
      map.remove(key);
    } else {
      map.put(key, value);
    }
  }

  @Override
  public Optional<Reservation> reservation(ReservationId id) {
    return Optional.ofNullable(reservations.get(id.admin())).map(all -> all.get(id.name()));
  }

  @Override
  public List<Reservation> reservations(RegionalProject admin) {
    return valuesOf(reservations.get(admin));
  }

  @Override
  public List<Assignment> assignments(RegionalProject admin) {
    return valuesOf(assignments.get(admin));
  }

  private static <V> List<V> valuesOf(@Nullable Map<?, V> map) {
    return map == null ? List.of() : List.copyOf(map.values());
  }

  @Override
  public List<Assignment> effectiveAssignments(Resource assignee, Location location) {
    return Stream.of(Assignment.JobType.values())
        .map(jobType -> nearest(assignee, location, jobType))
        .filter(Objects::nonNull)
        .toList();
  }

  @Override
  public Optional<QueueTimeout> queueTimeout(TimeoutOption option) {
    return Optional.ofNullable(timeouts.get(option));
  }

  @Override
  public Optional<Assignment> assignment(AssignmentId id) {
    return Optional.ofNullable(assignments.get(id.reservation().admin())).map(all -> all.get(id));
  }

  /** The assignment that leaves no room for this one. */
  @Nullable Assignment rivalOf(Assignment assignment) {
    return assignmentsByScope.get(Scope.of(assignment));
  }

  /** The assignment that decides where the project's jobs go. */
  @Nullable Assignment assignmentOf(RegionalProject project) {
    return nearest(project.project(), project.location(), Assignment.JobType.QUERY);
  }

  @Override
  public Placement placementOf(RegionalProject project) {
    Assignment assignment = assignmentOf(project);
    return assignment == null || assignment.id().reservation().isNone()
        ? Placement.onDemand(project.project(), project.location())
        : reservation(assignment.id().reservation()).orElseThrow().placement();
  }

  /** The project's own timeout, or else the organization's, or else the default. */
  private QueueTimeout timeoutOf(RegionalProject project, Priority priority) {
    Location location = project.location();
    return queueTimeout(new TimeoutOption(project.project(), location, priority))
        .or(() -> queueTimeout(new TimeoutOption(hierarchy.organization(), location, priority)))
        .orElse(QueueTimeout.DEFAULTS.get(priority));
  }

  /** An active project keeps its route until the catalogue changes, which spares six look-ups. */
  Route routeOf(RegionalProject project, @Nullable Tenant tenant) {
    Route route = tenant == null ? null : tenant.route;
    if (route == null || route.version() != version) {
      route =
          new Route(
              version,
              placementOf(project),
              PerPriority.of(priority -> timeoutOf(project, priority)));
      // Projects of one reservation mostly have equal routes, and a shared one stays in the cache.
      if (latestRoute != null && latestRoute.equals(route)) {
        route = latestRoute;
      }
      latestRoute = route;
      if (tenant != null) {
        tenant.route = route;
      }
    }
    return route;
  }

  int reservationCount() {
    return reservationCount;
  }

  int assignmentCount() {
    return assignmentsByScope.size();
  }

  int timeoutCount() {
    return timeouts.size();
  }

  private @Nullable Assignment nearest(
      Resource assignee, Location location, Assignment.JobType jobType) {
    for (Resource resource : hierarchy.lineage(assignee)) {
      Assignment assignment = assignmentsByScope.get(new Scope(resource, location, jobType));
      if (assignment != null) {
        return assignment;
      }
    }
    return null;
  }
}
