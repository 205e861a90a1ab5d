package io.sluice.engine;

import static io.sluice.engine.NaiveState.in;
import static io.sluice.engine.NaiveState.is;
import static io.sluice.engine.NaiveState.ofProject;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Event.Action;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The naive model's changes to reservations, assignments and options. */
record NaiveAdministration(NaiveState state, NaiveCatalog catalog, Consumer<Event> emit) {
  private static final Principal BY = Principal.ANONYMOUS;

  void handle(Command command) {
    if (command instanceof Command.CreateReservation create) {
      require(!create.id().isNone(), Refusal.Kind.INVALID);
      require(catalog.reservation(create.id()).isEmpty(), Refusal.Kind.DUPLICATE);
      var created =
          new Reservation(create.id(), ++state.sequence, create.settings(), state.now, state.now);
      state.pools.add(created.placement());
      change(Action.CREATE, created);
    } else if (command instanceof Command.UpdateReservation update) {
      Reservation old = found(catalog.reservation(update.id()));
      ReservationSettings settings = update.patch().applyTo(old.settings());
      change(
          Action.UPDATE,
          new Reservation(old.id(), old.generation(), settings, old.createdAt(), state.now));
    } else if (command instanceof Command.DeleteReservation delete) {
      delete(delete);
    } else if (command instanceof Command.CreateAssignment create) {
      assign(create);
    } else if (command instanceof Command.MoveAssignment move) {
      move(move);
    } else if (command instanceof Command.DeleteAssignment delete) {
      unassign(found(catalog.assignment(delete.id())));
    } else if (command instanceof Command.SetQueueTimeout set) {
      catalog.timeouts.compute(set.option(), (option, old) -> set.timeout());
      emit.accept(new Event.QueueTimeoutChanged(state.now, BY, set.option(), set.timeout()));
    }
  }

  static void require(boolean condition, Refusal.Kind otherwise) {
    if (!condition) {
      throw new Refusal(otherwise, "refused by the model");
    }
  }

  static <T> T found(Optional<T> thing) {
    require(thing.isPresent(), Refusal.Kind.NOT_FOUND);
    return thing.orElseThrow();
  }

  private void delete(Command.DeleteReservation command) {
    Reservation reservation = found(catalog.reservation(command.id()));
    List<Assignment> assignments =
        catalog.assignments(command.id().admin()).stream()
            .filter(a -> a.id().reservation().equals(command.id()))
            .toList();
    require(command.force() || assignments.isEmpty(), Refusal.Kind.FAILED_PRECONDITION);
    assignments.forEach(assignment -> change(Action.DELETE, assignment));
    change(Action.DELETE, reservation);
  }

  private void assign(Command.CreateAssignment command) {
    state.settings.hierarchy().requireKnown(command.assignee());
    String name = Objects.requireNonNullElse(command.name(), Long.toString(state.sequence + 1));
    var assignment =
        new Assignment(
            new AssignmentId(command.reservation(), name), command.assignee(), command.jobType());
    requireFits(assignment);
    require(
        catalog
            .assignment(command.assignee(), command.reservation().location(), command.jobType())
            .isEmpty(),
        Refusal.Kind.DUPLICATE);
    state.sequence += command.name() == null ? 1 : 0;
    change(Action.CREATE, assignment);
  }

  private void move(Command.MoveAssignment command) {
    Assignment old = found(catalog.assignment(command.id()));
    require(
        command.destination().location().equals(old.id().reservation().location()),
        Refusal.Kind.INVALID);
    String name = Objects.requireNonNullElse(command.newName(), old.id().name());
    var moved =
        new Assignment(
            new AssignmentId(command.destination(), name), old.assignee(), old.jobType());
    if (!moved.equals(old)) {
      requireFits(moved);
    }
    change(Action.DELETE, old);
    change(Action.CREATE, moved);
  }

  private void requireFits(Assignment assignment) {
    if (assignment.id().reservation().isNone()) {
      require(assignment.jobType() == Assignment.JobType.QUERY, Refusal.Kind.INVALID);
    } else {
      found(catalog.reservation(assignment.id().reservation()));
    }
    require(catalog.assignment(assignment.id()).isEmpty(), Refusal.Kind.DUPLICATE);
  }

  private void unassign(Assignment assignment) {
    Map<RegionalProject, Placement> before = new HashMap<>();
    for (JobStatus job : state.jobs) {
      before.computeIfAbsent(job.job().request().regionalProject(), catalog::placementOf);
    }
    change(Action.DELETE, assignment);
    for (JobStatus job : state.jobs(is(JobState.PENDING))) {
      RegionalProject project = job.job().request().regionalProject();
      if (job.placement().equals(before.get(project))) {
        follow(project.project(), job.placement(), catalog.placementOf(project));
      }
    }
  }

  private void follow(ProjectId project, Placement from, Placement to) {
    Predicate<JobStatus> queued = is(JobState.PENDING).and(in(from)).and(ofProject(project));
    if (!from.equals(to) && state.count(queued) > 0) {
      emit.accept(
          new Event.QueueMoved(
              state.now,
              project,
              from,
              to,
              state.sequence,
              PerPriority.of(priority -> state.count(queued.and(is(priority))))));
      state.jobs(queued).forEach(job -> state.put(new JobStatus(job.job(), to, job.progress())));
    }
  }

  private void change(Action action, Reservation reservation) {
    catalog.reservations.removeIf(old -> old.id().equals(reservation.id()));
    if (action != Action.DELETE) {
      catalog.reservations.add(reservation);
    }
    emit.accept(new Event.ReservationChanged(state.now, BY, action, reservation));
  }

  private void change(Action action, Assignment assignment) {
    catalog.assignments.remove(assignment);
    if (action != Action.DELETE) {
      catalog.assignments.add(assignment);
    }
    emit.accept(new Event.AssignmentChanged(state.now, BY, action, assignment));
  }
}
