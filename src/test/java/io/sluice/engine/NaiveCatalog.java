package io.sluice.engine;

import static java.util.Comparator.comparing;

import io.sluice.model.Assignment;
import io.sluice.model.Assignment.JobType;
import io.sluice.model.AssignmentId;
import io.sluice.model.Catalog;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import io.sluice.model.Placement;
import io.sluice.model.Priority;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The naive model's reservations, assignments and options. */
final class NaiveCatalog implements Catalog {
  final List<Reservation> reservations = new ArrayList<>();
  final List<Assignment> assignments = new ArrayList<>();
  final Map<TimeoutOption, QueueTimeout> timeouts = new LinkedHashMap<>();
  private final Hierarchy hierarchy;

  NaiveCatalog(Hierarchy hierarchy) {
    this.hierarchy = hierarchy;
  }

  /** Where a project's new jobs go. */
  @Override
  public Placement placementOf(RegionalProject project) {
    return effectiveAssignments(project.project(), project.location()).stream()
        .filter(assignment -> assignment.jobType() == JobType.QUERY)
        .flatMap(assignment -> reservation(assignment.id().reservation()).stream())
        .map(Reservation::placement)
        .findFirst()
        .orElse(Placement.onDemand(project.project(), project.location()));
  }

  QueueTimeout timeout(RegionalProject project, Priority priority) {
    return Stream.of(project.project(), hierarchy.organization())
        .flatMap(on -> queueTimeout(new TimeoutOption(on, project.location(), priority)).stream())
        .findFirst()
        .orElse(QueueTimeout.DEFAULTS.get(priority));
  }

  @Override
  public Optional<Assignment> assignment(AssignmentId id) {
    return assignments.stream().filter(assignment -> assignment.id().equals(id)).findFirst();
  }

  Optional<Assignment> assignment(Resource assignee, Location location, JobType type) {
    return assignments.stream()
        .filter(a -> a.assignee().equals(assignee) && a.jobType() == type)
        .filter(a -> a.id().reservation().location().equals(location))
        .findFirst();
  }

  @Override
  public Optional<Reservation> reservation(ReservationId id) {
    return reservations.stream().filter(reservation -> reservation.id().equals(id)).findFirst();
  }

  @Override
  public List<Reservation> reservations(RegionalProject admin) {
    return reservations.stream()
        .filter(reservation -> reservation.id().admin().equals(admin))
        .sorted(comparing(reservation -> reservation.id().name()))
        .toList();
  }

  @Override
  public List<Assignment> assignments(RegionalProject admin) {
    return assignments.stream()
        .filter(assignment -> assignment.id().reservation().admin().equals(admin))
        .sorted(
            comparing((Assignment a) -> a.id().reservation().name())
                .thenComparing(a -> a.id().name()))
        .toList();
  }

  @Override
  public List<Assignment> effectiveAssignments(Resource assignee, Location location) {
    return Stream.of(JobType.values())
        .flatMap(type ->
            hierarchy.lineage(assignee).stream()
                .flatMap(resource -> assignment(resource, location, type).stream())
                .limit(1))
        .toList();
  }

  @Override
  public Optional<QueueTimeout> queueTimeout(TimeoutOption option) {
    return Optional.ofNullable(timeouts.get(option));
  }
}
