package io.sluice.http.reservations;

import io.sluice.http.wire.Fields;
import io.sluice.http.wire.JsonWriter;
import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import org.jspecify.annotations.Nullable;

/** An assignment in the JSON of Google's API. */
final class AssignmentJson {
  private AssignmentJson() {}

  static Command.CreateAssignment readCreation(
      ReservationId reservation, @Nullable String name, Fields sent) {
    Fields body = sent.inAnySpelling();
    Unsupported.refuse(body, Unsupported.OF_ASSIGNMENT);
    return new Command.CreateAssignment(
        reservation,
        name,
        Resource.parse(body.requiredText("assignee")),
        body.constant("jobType", Assignment.JobType.class, AssignmentJson::protoNumber)
            .orElseThrow(() -> body.missing("jobType")));
  }

  static Command.MoveAssignment readMove(AssignmentId id, Fields sent) {
    Fields body = sent.inAnySpelling();
    return new Command.MoveAssignment(
        id,
        ResourceNames.parseReservation("destinationId", body.requiredText("destinationId")),
        body.text("assignmentId").filter(name -> !name.isEmpty()).orElse(null));
  }

  static void write(JsonWriter out, Assignment assignment) {
    out.text("name", ResourceNames.of(assignment.id()));
    out.text("assignee", assignment.assignee().path());
    out.text("jobType", assignment.jobType().name());
    // An assignment takes effect with the commit that creates it, so it is never PENDING.
    out.text("state", "ACTIVE");
  }

  private static int protoNumber(Assignment.JobType type) {
    return switch (type) {
      case PIPELINE -> 1;
      case QUERY -> 2;
      case ML_EXTERNAL -> 3;
      case BACKGROUND -> 4;
      case CONTINUOUS -> 6;
      case BACKGROUND_CHANGE_DATA_CAPTURE -> 7;
      case BACKGROUND_COLUMN_METADATA_INDEX -> 8;
      case BACKGROUND_SEARCH_INDEX_REFRESH -> 9;
      case AUTOMATIC_MATERIALIZED_VIEW_REFRESH -> 10;
    };
  }
}
