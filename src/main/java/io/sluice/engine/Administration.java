package io.sluice.engine;

import static java.util.Comparator.comparingLong;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.PerPriority;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Changes to reservations, assignments and options. A command is checked in full and then becomes
 * events; only {@link #apply} changes anything, live and in recovery alike.
 */
final class Administration {
  private static final int MOST_RESERVATIONS = 10_000;
  private static final int MOST_ASSIGNMENTS = 100_000;
  private static final int MOST_TIMEOUTS = 100_000;

  private final Step step;
  private final Hierarchy hierarchy;
  private final CatalogState catalog;
  private final Pools pools;
  private final Tenants tenants;
  private final Dispatcher dispatcher;

  Administration(
      Step step,
      Hierarchy hierarchy,
      CatalogState catalog,
      Pools pools,
      Tenants tenants,
      Dispatcher dispatcher) {
    this.step = step;
    this.hierarchy = hierarchy;
    this.catalog = catalog;
    this.pools = pools;
    this.tenants = tenants;
    this.dispatcher = dispatcher;
  }

  void handle(Command.Admin command, Principal by) {
    switch (command) {
      case Command.CreateReservation create -> createReservation(create, by);
      case Command.UpdateReservation update -> updateReservation(update, by);
      case Command.DeleteReservation delete -> deleteReservation(delete, by);
      case Command.CreateAssignment create -> createAssignment(create, by);
      case Command.MoveAssignment move -> moveAssignment(move, by);
      case Command.DeleteAssignment delete -> deleteAssignment(existing(delete.id()), by);
      case Command.SetQueueTimeout set -> setQueueTimeout(set, by);
    }
  }

  void apply(Event.AdminEvent event) {
    catalog.apply(event);
    if (event instanceof Event.ReservationChanged change) {
      Reservation reservation = change.reservation();
      dispatcher.unsettle(
          change.action() == Event.Action.DELETE
              ? pools.delete(reservation)
              : pools.configure(reservation));
      RegionalProject admin = reservation.id().admin();
      pools.shareCommitment(admin, catalog.reservations(admin)).forEach(dispatcher::unsettle);
    }
  }

  private void createReservation(Command.CreateReservation command, Principal by) {
    ReservationId id = command.id();
    if (id.isNone()) {
      throw Refusal.invalid(
          "A reservation cannot be named \"none\": that name assigns projects to on-demand.");
    }
    if (catalog.reservation(id).isPresent()) {
      throw Refusal.duplicate("Reservation " + id);
    }
    requireRoom("reservations", catalog.reservationCount(), MOST_RESERVATIONS);
    Reservation created =
        new Reservation(id, step.nextSequence(), command.settings(), step.now, step.now);
    record(new Event.ReservationChanged(step.now, by, Event.Action.CREATE, created));
  }

  private void updateReservation(Command.UpdateReservation command, Principal by) {
    Reservation old = existing(command.id());
    ReservationSettings settings = command.patch().applyTo(old.settings());
    Reservation updated =
        new Reservation(old.id(), old.generation(), settings, old.createdAt(), step.now);
    record(new Event.ReservationChanged(step.now, by, Event.Action.UPDATE, updated));
  }

  private void deleteReservation(Command.DeleteReservation command, Principal by) {
    Reservation reservation = existing(command.id());
    List<Assignment> assignments =
        catalog.assignments(command.id().admin()).stream()
            .filter(assignment -> assignment.id().reservation().equals(command.id()))
            .toList();
    if (!assignments.isEmpty() && !command.force()) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          ("Reservation %s still has %s assignment(s). Delete them first. The Reservation API's"
                  + " option force=true removes them too and times out its queued jobs.")
              .formatted(command.id(), assignments.size()));
    }
    assignments.forEach(assignment -> record(by, Event.Action.DELETE, assignment));
    record(new Event.ReservationChanged(step.now, by, Event.Action.DELETE, reservation));
  }

  private void createAssignment(Command.CreateAssignment command, Principal by) {
    hierarchy.requireKnown(command.assignee());
    requireRoom("assignments", catalog.assignmentCount(), MOST_ASSIGNMENTS);
    AssignmentId id =
        command.name() == null
            ? generatedId(command.reservation())
            : new AssignmentId(command.reservation(), command.name());
    Assignment assignment = new Assignment(id, command.assignee(), command.jobType());
    requireFits(assignment);
    Assignment rival = catalog.rivalOf(assignment);
    if (rival != null) {
      throw Refusal.duplicate(
          "Assignment %s already assigns the %s jobs of %s. Move or delete it."
              .formatted(rival.id(), rival.jobType(), rival.assignee().path()));
    }
    if (command.name() == null) {
      step.nextSequence();
    }
    record(by, Event.Action.CREATE, assignment);
  }

  /** Queued and running jobs stay where they are; only new ones follow. */
  private void moveAssignment(Command.MoveAssignment command, Principal by) {
    Assignment old = existing(command.id());
    if (!command.destination().location().equals(old.id().reservation().location())) {
      throw Refusal.invalid(
          "Assignment %s cannot move to %s, which is in another location."
              .formatted(old.id(), command.destination()));
    }
    String name = Objects.requireNonNullElse(command.newName(), old.id().name());
    Assignment moved =
        new Assignment(
            new AssignmentId(command.destination(), name), old.assignee(), old.jobType());
    if (!moved.equals(old)) {
      requireFits(moved);
    }
    record(by, Event.Action.DELETE, old);
    record(by, Event.Action.CREATE, moved);
  }

  /** The jobs that the assignment had queued follow their projects; running ones stay. */
  private void deleteAssignment(Assignment assignment, Principal by) {
    List<ProjectQueue> following = new ArrayList<>();
    for (Tenant tenant :
        assignment.assignee() instanceof ProjectId project ? tenants.of(project) : tenants.all()) {
      if (tenant.pending.total() > 0 && assignment.equals(catalog.assignmentOf(tenant.id))) {
        ProjectQueue queue = tenant.queueIn(pools.at(catalog.placementOf(tenant.id)));
        if (queue != null && queue.firstLane != null) {
          following.add(queue);
        }
      }
    }
    record(by, Event.Action.DELETE, assignment);
    following.sort(comparingLong(ProjectQueue::oldestWaiting));
    following.forEach(this::follow);
  }

  private void follow(ProjectQueue from) {
    RegionalProject project = from.tenant.id;
    Pool pool = pools.at(catalog.placementOf(project));
    if (pool == from.pool) {
      return;
    }
    step.emit(
        new Event.QueueMoved(
            step.now,
            project.project(),
            from.pool.placement,
            pool.placement,
            step.lastSequence,
            PerPriority.of(from::pending)));
    from.pool.moveWaiting(from, tenants.open(project, pool, from.oldestWaiting()), step.now);
    tenants.release(from, step.now);
    dispatcher.unsettle(from.pool);
    dispatcher.unsettle(pool);
  }

  private void setQueueTimeout(Command.SetQueueTimeout command, Principal by) {
    if (command.timeout() != null && catalog.queueTimeout(command.option()).isEmpty()) {
      hierarchy.requireKnown(command.option().resource());
      requireRoom("queue timeouts", catalog.timeoutCount(), MOST_TIMEOUTS);
    }
    record(new Event.QueueTimeoutChanged(step.now, by, command.option(), command.timeout()));
  }

  /** The next sequence number, which is not yet taken, since the command may still be refused. */
  private AssignmentId generatedId(ReservationId reservation) {
    long number = step.lastSequence;
    AssignmentId id;
    do {
      id = new AssignmentId(reservation, Long.toString(++number));
    } while (catalog.assignment(id).isPresent());
    return id;
  }

  /** Checks that an assignment's reservation exists and that its id is free there. */
  private void requireFits(Assignment assignment) {
    ReservationId reservation = assignment.id().reservation();
    if (!reservation.isNone()) {
      existing(reservation);
    } else if (assignment.jobType() != Assignment.JobType.QUERY) {
      throw Refusal.invalid("Only QUERY jobs can be assigned to \"none\".");
    }
    if (catalog.assignment(assignment.id()).isPresent()) {
      throw Refusal.duplicate("Assignment " + assignment.id());
    }
  }

  private static void requireRoom(String what, int count, int most) {
    if (count >= most) {
      throw new Refusal(
          Refusal.Kind.SERVICE_FULL,
          "Quota exceeded: the service holds %s %s, which is its maximum.".formatted(most, what));
    }
  }

  private Reservation existing(ReservationId id) {
    return catalog.reservation(id).orElseThrow(() -> Refusal.notFound("Reservation " + id));
  }

  private Assignment existing(AssignmentId id) {
    return catalog.assignment(id).orElseThrow(() -> Refusal.notFound("Assignment " + id));
  }

  private void record(Principal by, Event.Action action, Assignment assignment) {
    record(new Event.AssignmentChanged(step.now, by, action, assignment));
  }

  private void record(Event.AdminEvent event) {
    step.emit(event);
    apply(event);
  }
}
