package io.sluice.access;

import static io.sluice.access.Permission.ASSIGNMENTS_CREATE;
import static io.sluice.access.Permission.ASSIGNMENTS_DELETE;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.Principal;
import io.sluice.model.ReservationId;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a change to the catalogue needs. An assignment ties two parties together, so changing one
 * takes the permission on both: on the admin project first, and then on the assignee.
 */
record AdminCheck(Access access, Principal by, Catalog catalog) {
  void require(Command.Admin command) {
    switch (command) {
      case Command.CreateReservation create ->
          onAdminProject(Permission.RESERVATIONS_CREATE, create.id());
      case Command.UpdateReservation update ->
          onAdminProject(Permission.RESERVATIONS_UPDATE, update.id());
      case Command.DeleteReservation delete -> {
        onAdminProject(Permission.RESERVATIONS_DELETE, delete.id());
        if (delete.force()) {
          assignmentsOf(delete.id()).forEach(each -> onBoth(ASSIGNMENTS_DELETE, each));
        }
      }
      case Command.CreateAssignment create -> {
        onAdminProject(ASSIGNMENTS_CREATE, create.reservation());
        access.require(by, ASSIGNMENTS_CREATE, create.assignee());
      }
      case Command.MoveAssignment move -> {
        onAdminProject(ASSIGNMENTS_CREATE, move.destination());
        onAssignment(move.id(), List.of(ASSIGNMENTS_DELETE, ASSIGNMENTS_CREATE));
      }
      case Command.DeleteAssignment delete ->
          onAssignment(delete.id(), List.of(ASSIGNMENTS_DELETE));
      case Command.SetQueueTimeout set ->
          access.require(by, Permission.CONFIG_UPDATE, set.option().resource());
    }
  }

  private void onAdminProject(Permission permission, ReservationId reservation) {
    access.require(by, permission, reservation.project());
  }

  private void onBoth(Permission permission, Assignment assignment) {
    onAdminProject(permission, assignment.id().reservation());
    access.require(by, permission, assignment.assignee());
  }

  /**
   * Taking an assignment from its reservation. One that does not exist is the engine's to refuse.
   */
  private void onAssignment(AssignmentId id, List<Permission> onAssignee) {
    onAdminProject(ASSIGNMENTS_DELETE, id.reservation());
    catalog
        .assignment(id)
        .ifPresent(found -> onAssignee.forEach(each -> access.require(by, each, found.assignee())));
  }

  private Stream<Assignment> assignmentsOf(ReservationId reservation) {
    return catalog.assignments(reservation.admin()).stream()
        .filter(each -> each.id().reservation().equals(reservation));
  }
}
