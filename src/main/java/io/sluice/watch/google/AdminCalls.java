package io.sluice.watch.google;

import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The calls for all that changes slowly: reservations, assignments, projects and options. */
public final class AdminCalls {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("projects/([^/]+)/locations/[^/]+/reservations/([^/]+)/assignments/.+");
  private static final PerPriority<String> TIMEOUT_OPTIONS =
      new PerPriority<>(
          "default_interactive_query_queue_timeout_ms", "default_batch_query_queue_timeout_ms");
  private static final int QUERY_PATIENCE_MS = 20_000;

  /**
   * What a reservation is set to.
   *
   * @param target 0 if there is none
   * @param slots the baseline and the autoscale maximum, or the overall maximum
   */
  public record Terms(ReservationId id, int target, long slots) {}

  /**
   * An assignment of queries.
   *
   * @param general it covers all the assignee's queries, not one principal's or a condition's
   */
  public record Assigned(ReservationId reservation, Resource assignee, boolean general) {}

  /** A project's effective queue timeout. */
  public record Timeout(Priority priority, QueueTimeout value) {}

  private AdminCalls() {}

  public static Call<Terms> reservations(RegionalProject admin) {
    return Call.get(
        Call.Host.RESERVATIONS,
        parent(admin) + "/reservations?pageSize=1000",
        "reservations",
        json -> {
          String name = json.path("name").asString();
          return new Terms(
              new ReservationId(
                  admin.project(), admin.location(), name.substring(name.lastIndexOf('/') + 1)),
              json.path("concurrency").asInt(),
              Math.max(
                  json.path("maxSlots").asLong(),
                  json.path("slotCapacity").asLong() + json.at("/autoscale/maxSlots").asLong()));
        });
  }

  public static Call<Assigned> assignments(RegionalProject admin) {
    return Call.get(
        Call.Host.RESERVATIONS,
        parent(admin) + "/reservations/-/assignments?pageSize=1000",
        "assignments",
        json -> assigned(json, admin.location()));
  }

  /** The project's nearest assignments, whichever admin project holds them. */
  public static Call<Assigned> searchAssignments(RegionalProject project) {
    return Call.get(
        Call.Host.RESERVATIONS,
        parent(project)
            + ":searchAllAssignments?pageSize=1000"
            + Call.parameter("query", "assignee=" + project.project().path()),
        "assignments",
        json -> assigned(json, project.location()));
  }

  public static Call<ProjectId> projects() {
    return Call.get(
        Call.Host.BIGQUERY,
        "/bigquery/v2/projects?maxResults=1000",
        "projects",
        json -> new ProjectId(json.at("/projectReference/projectId").asString()));
  }

  /** A billed query. Ids hold no quote of any kind, so they may stand in its text. */
  public static Call<Timeout> timeouts(RegionalProject project, ProjectId billing) {
    String sql =
        "SELECT project_id, option_name, option_value FROM `%s`.`region-%s`.INFORMATION_SCHEMA.EFFECTIVE_PROJECT_OPTIONS WHERE option_name IN ('%s', '%s')"
            .formatted(
                project.project(),
                project.location().name().toLowerCase(Locale.ROOT),
                TIMEOUT_OPTIONS.interactive(),
                TIMEOUT_OPTIONS.batch());
    String body =
        Call.JSON
            .createObjectNode()
            .put("query", sql)
            .put("useLegacySql", false)
            .put("location", project.location().name())
            .put("timeoutMs", QUERY_PATIENCE_MS)
            .put("jobTimeoutMs", Integer.toString(QUERY_PATIENCE_MS))
            .toString();
    return new Call<>(
        Call.Host.BIGQUERY,
        "/bigquery/v2/projects/%s/queries".formatted(billing),
        body,
        "rows",
        row -> timeout(row, project.project()));
  }

  private static @Nullable Timeout timeout(JsonNode row, ProjectId project) {
    if (!row.at("/f/0/v").asString().equals(project.id())) {
      throw Failure.invalid("The view answered for another project.");
    }
    JsonNode value = row.at("/f/2/v");
    boolean batch = row.at("/f/1/v").asString().equals(TIMEOUT_OPTIONS.batch());
    return value.isNull()
        ? null
        : new Timeout(
            batch ? Priority.BATCH : Priority.INTERACTIVE,
            new QueueTimeout(Long.parseLong(value.asString())));
  }

  private static @Nullable Assigned assigned(JsonNode json, Location location) {
    if (!json.path("jobType").asString().equals("QUERY")
        || json.path("state").asString().equals("PENDING")) {
      return null;
    }
    Matcher name = ASSIGNMENT.matcher(json.path("name").asString());
    if (!name.matches()) {
      throw Failure.invalid("An assignment has no name.");
    }
    return new Assigned(
        new ReservationId(new ProjectId(name.group(1)), location, name.group(2)),
        Resource.parse(json.path("assignee").asString()),
        json.path("principal").asString().isEmpty() && !json.has("condition"));
  }

  private static String parent(RegionalProject project) {
    return "/v1/projects/%s/locations/%s".formatted(project.project(), project.location());
  }
}
