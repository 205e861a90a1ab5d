package io.sluice.http.reservations;

import io.sluice.access.Permission;
import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Paging;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.Assignment;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Location;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.service.Admission;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Creates, lists, finds, moves and deletes assignments. */
public final class AssignmentApi {
  private static final String ASSIGNMENTS = ResourceNames.RESERVATION_PATH + "/assignments";
  private static final String ASSIGNMENT = ASSIGNMENTS + "/{assignment}";
  private static final Pattern SEARCH = Pattern.compile("assignee *= *(\"?)([^\" ]+)\\1");

  private final Admission admission;

  public AssignmentApi(Admission admission) {
    this.admission = admission;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(ASSIGNMENTS, this::list),
        Route.post(ASSIGNMENTS, this::create),
        Route.post(ASSIGNMENT + ":move", this::move),
        Route.delete(ASSIGNMENT, this::delete),
        Route.get(ResourceNames.LOCATION_PATH + ":searchAllAssignments", this::search));
  }

  private Answer<?> create(Request request) {
    return change(
        request,
        AssignmentJson.readCreation(
            ResourceNames.reservation(request),
            request.query().text("assignmentId").orElse(null),
            request.body()));
  }

  private Answer<?> move(Request request) {
    return change(
        request, AssignmentJson.readMove(ResourceNames.assignment(request), request.body()));
  }

  private Answer<?> delete(Request request) {
    Command.Admin delete = new Command.DeleteAssignment(ResourceNames.assignment(request));
    return Answer.of(
        admission.administer(request.caller(), delete), changes -> Reply.json(empty -> {}));
  }

  private Answer<?> list(Request request) {
    RegionalProject admin = ResourceNames.admin(request);
    if (request.variable("reservation").equals(ResourceNames.ANY)) {
      return page(request, catalog -> catalog.assignments(admin));
    }
    ReservationId id = ResourceNames.reservation(request);
    // Who may list assignments but not get reservations is not told which ones exist.
    boolean mayKnow =
        admission.access().allows(request.caller(), Permission.RESERVATIONS_GET, id.project());
    return page(
        request,
        catalog -> {
          if (mayKnow && !id.isNone() && catalog.reservation(id).isEmpty()) {
            throw Refusal.notFound("Reservation " + id);
          }
          return catalog.assignments(admin).stream()
              .filter(assignment -> assignment.id().reservation().equals(id))
              .toList();
        });
  }

  // The search covers every admin project, whichever one the path names.
  private Answer<?> search(Request request) {
    Location location = ResourceNames.location(request);
    String query = request.query().requiredText("query");
    Matcher parts = SEARCH.matcher(query.strip());
    if (!parts.matches()) {
      throw Refusal.invalid(
          "Invalid query %s: it must look like assignee=projects/ID."
              .formatted(Refusal.quote(query)));
    }
    Resource assignee = Resource.parse(parts.group(2));
    return page(request, catalog -> catalog.effectiveAssignments(assignee, location));
  }

  private Answer<?> page(Request request, Function<Catalog, List<Assignment>> reader) {
    Paging page = Paging.of(request.query());
    Function<Assignment, String> key = assignment -> assignment.id().toString();
    return Answer.large(
        admission.catalog(request.caller(), reader),
        all -> page.reply("assignments", page.remaining(all, key), key, AssignmentJson::write));
  }

  private Answer<?> change(Request request, Command.Admin command) {
    return Answer.of(
        admission.administer(request.caller(), command),
        changes -> {
          var last = (Event.AssignmentChanged) changes.getLast();
          return Reply.json(last.assignment(), AssignmentJson::write);
        });
  }
}
