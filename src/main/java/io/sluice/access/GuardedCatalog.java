package io.sluice.access;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Catalog;
import io.sluice.model.Location;
import io.sluice.model.Placement;
import io.sluice.model.Principal;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.List;
import java.util.Optional;

/** The catalogue as one principal may read it. */
record GuardedCatalog(Access access, Principal by, Catalog catalog) implements Catalog {
  @Override
  public Optional<Reservation> reservation(ReservationId id) {
    access.require(by, Permission.RESERVATIONS_GET, id.project());
    return catalog.reservation(id);
  }

  @Override
  public List<Reservation> reservations(RegionalProject admin) {
    access.require(by, Permission.RESERVATIONS_LIST, admin.project());
    return catalog.reservations(admin);
  }

  @Override
  public Optional<Assignment> assignment(AssignmentId id) {
    access.require(by, Permission.ASSIGNMENTS_LIST, id.reservation().project());
    return catalog.assignment(id);
  }

  @Override
  public List<Assignment> assignments(RegionalProject admin) {
    access.require(by, Permission.ASSIGNMENTS_LIST, admin.project());
    return catalog.assignments(admin);
  }

  @Override
  public List<Assignment> effectiveAssignments(Resource assignee, Location location) {
    access.require(by, Permission.ASSIGNMENTS_SEARCH, assignee);
    return catalog.effectiveAssignments(assignee, location);
  }

  @Override
  public Placement placementOf(RegionalProject project) {
    access.require(by, Permission.ASSIGNMENTS_SEARCH, project.project());
    return catalog.placementOf(project);
  }

  @Override
  public Optional<QueueTimeout> queueTimeout(TimeoutOption option) {
    access.require(by, Permission.CONFIG_GET, option.resource());
    return catalog.queueTimeout(option);
  }
}
