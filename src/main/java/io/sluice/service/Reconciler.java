package io.sluice.service;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** Brings the catalogue in line with the declarations, changing only what differs. */
final class Reconciler {
  // Marks the assignments that a declaration made, so that no one else's are ever removed.
  private static final String DECLARED = "declared-";

  private final Catalog catalog;
  private final Consumer<Command.Admin> issue;

  Reconciler(Catalog catalog, Consumer<Command.Admin> issue) {
    this.catalog = catalog;
    this.issue = issue;
  }

  void apply(Declarations declarations) {
    declarations.reservations().forEach(this::ensureReservation);
    for (Declarations.DeclaredReservation declared : declarations.reservations()) {
      declared.assignees().forEach(assignee -> ensureAssignment(declared.id(), assignee));
    }
    // Last, so that an assignee that changed reservations has been moved, and its queue stays put.
    declarations.reservations().forEach(this::removeUndeclaredAssignments);
    declarations.timeouts().forEach(this::ensureTimeout);
  }

  private void ensureReservation(Declarations.DeclaredReservation declared) {
    Optional<Reservation> existing = catalog.reservation(declared.id());
    if (existing.isEmpty()) {
      issue.accept(new Command.CreateReservation(declared.id(), declared.settings()));
      return;
    }
    ReservationSettings current = existing.get().settings();
    ReservationPatch patch = ReservationPatch.allButLabels(declared.settings());
    if (!patch.applyTo(current).equals(current)) {
      issue.accept(new Command.UpdateReservation(declared.id(), patch));
    }
  }

  private void ensureAssignment(ReservationId reservation, Resource assignee) {
    String name =
        DECLARED + UUID.nameUUIDFromBytes(assignee.path().getBytes(StandardCharsets.UTF_8));
    Optional<AssignmentId> existing =
        catalog.effectiveAssignments(assignee, reservation.location()).stream()
            .filter(each -> each.assignee().equals(assignee))
            .filter(each -> each.jobType() == Assignment.JobType.QUERY)
            .map(Assignment::id)
            .findAny();
    if (existing.isEmpty()) {
      issue.accept(
          new Command.CreateAssignment(reservation, name, assignee, Assignment.JobType.QUERY));
    } else if (!existing.get().reservation().equals(reservation)) {
      issue.accept(new Command.MoveAssignment(existing.get(), reservation, name));
    }
  }

  private void removeUndeclaredAssignments(Declarations.DeclaredReservation declared) {
    Set<Resource> assignees = Set.copyOf(declared.assignees());
    for (Assignment assignment : catalog.assignments(declared.id().admin())) {
      if (assignment.id().reservation().equals(declared.id())
          && assignment.id().name().startsWith(DECLARED)
          && !assignees.contains(assignment.assignee())) {
        issue.accept(new Command.DeleteAssignment(assignment.id()));
      }
    }
  }

  private void ensureTimeout(TimeoutOption option, QueueTimeout timeout) {
    if (!catalog.queueTimeout(option).equals(Optional.of(timeout))) {
      issue.accept(new Command.SetQueueTimeout(option, timeout));
    }
  }
}
