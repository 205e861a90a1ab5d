package io.sluice.model;

import java.util.List;
import java.util.Optional;

/** The reservations, assignments and options as they are now. */
public interface Catalog {
  Optional<Reservation> reservation(ReservationId id);

  /** The reservations of an admin project, by name. */
  List<Reservation> reservations(RegionalProject admin);

  Optional<Assignment> assignment(AssignmentId id);

  /** The assignments of an admin project, by reservation and then by name. */
  List<Assignment> assignments(RegionalProject admin);

  /** For each job type, the assignment that the resource has or inherits. */
  List<Assignment> effectiveAssignments(Resource assignee, Location location);

  /** Where the project's new jobs go. */
  Placement placementOf(RegionalProject project);

  /** The value set on exactly that resource. */
  Optional<QueueTimeout> queueTimeout(TimeoutOption option);
}
