package io.sluice.http.discovery;

import static io.sluice.http.discovery.Method.Parameter.flag;
import static io.sluice.http.discovery.Method.Parameter.integer;
import static io.sluice.http.discovery.Method.Parameter.text;
import static io.sluice.http.discovery.Method.Parameter.texts;

import io.sluice.http.discovery.Method.Body;
import io.sluice.http.discovery.Method.Parameter;
import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.Refusal;
import java.util.List;
import java.util.stream.Stream;

/** Describes the parts of BigQuery's two APIs that Sluice serves. */
public final class Discovery {
  private static final String JOBS = "projects/{+projectId}/jobs";
  private static final String QUERIES = "projects/{+projectId}/queries";
  private static final String LOCATIONS = "projects.locations.";
  private static final String RESERVATIONS = LOCATIONS + "reservations.";
  private static final String ASSIGNMENTS = RESERVATIONS + "assignments.";
  private static final String NAMED = "v1/{+name}";

  private static final Parameter LOCATION = text("location");
  private static final Parameter MAX_RESULTS = integer("maxResults");
  private static final Parameter PAGE_SIZE = integer("pageSize");
  private static final Parameter PAGE_TOKEN = text("pageToken");
  private static final Parameter START_INDEX = text("startIndex");
  private static final Parameter INT64_TIMESTAMP = flag("formatOptions.useInt64Timestamp");
  private static final Parameter TIMESTAMP_FORMAT = text("formatOptions.timestampOutputFormat");

  private static final Document BIGQUERY =
      new Document(
          "bigquery",
          "v2",
          "bigquery/v2/",
          List.of(
              // bq calls it as an upload even when it has nothing to upload.
              Method.of("jobs.insert", "POST", JOBS, Body.JSON_OR_UPLOAD),
              Method.of("jobs.query", "POST", QUERIES, Body.JSON),
              Method.of("jobs.cancel", "POST", JOBS + "/{+jobId}/cancel", Body.NONE, LOCATION),
              Method.get("jobs.get", JOBS + "/{+jobId}", LOCATION),
              Method.get(
                  "jobs.list",
                  JOBS,
                  flag("allUsers"),
                  texts("stateFilter"),
                  text("minCreationTime"),
                  text("maxCreationTime"),
                  text("parentJobId"),
                  text("projection"),
                  MAX_RESULTS,
                  PAGE_TOKEN),
              Method.get(
                  "jobs.getQueryResults",
                  QUERIES + "/{+jobId}",
                  LOCATION,
                  integer("timeoutMs"),
                  MAX_RESULTS,
                  PAGE_TOKEN,
                  START_INDEX,
                  INT64_TIMESTAMP,
                  TIMESTAMP_FORMAT),
              Method.get(
                  "tabledata.list",
                  "projects/{+projectId}/datasets/{+datasetId}/tables/{+tableId}/data",
                  MAX_RESULTS,
                  PAGE_TOKEN,
                  START_INDEX,
                  INT64_TIMESTAMP,
                  TIMESTAMP_FORMAT)));

  private static final Document RESERVATION =
      new Document(
          "bigqueryreservation",
          "v1",
          "",
          List.of(
              Method.get(LOCATIONS + "getBiReservation", NAMED),
              Method.get(
                  LOCATIONS + "searchAllAssignments",
                  "v1/{+parent}:searchAllAssignments",
                  text("query"),
                  PAGE_SIZE,
                  PAGE_TOKEN),
              Method.of(
                  RESERVATIONS + "create",
                  "POST",
                  "v1/{+parent}/reservations",
                  Body.JSON,
                  text("reservationId")),
              Method.get(RESERVATIONS + "get", NAMED),
              Method.get(RESERVATIONS + "list", "v1/{+parent}/reservations", PAGE_SIZE, PAGE_TOKEN),
              Method.of(RESERVATIONS + "patch", "PATCH", NAMED, Body.JSON, text("updateMask")),
              Method.of(RESERVATIONS + "delete", "DELETE", NAMED, Body.NONE, flag("force")),
              Method.of(
                  ASSIGNMENTS + "create",
                  "POST",
                  "v1/{+parent}/assignments",
                  Body.JSON,
                  text("assignmentId")),
              Method.get(ASSIGNMENTS + "list", "v1/{+parent}/assignments", PAGE_SIZE, PAGE_TOKEN),
              Method.of(ASSIGNMENTS + "move", "POST", NAMED + ":move", Body.JSON),
              Method.of(ASSIGNMENTS + "delete", "DELETE", NAMED, Body.NONE)));

  private Discovery() {}

  public static List<Route> routes() {
    return List.of(Route.get("/$discovery/rest", Discovery::describe).withoutToken());
  }

  private static Answer<?> describe(Request request) {
    String version = request.query().requiredText("version");
    Document document =
        Stream.of(BIGQUERY, RESERVATION)
            .filter(each -> each.version().equals(version))
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "API version %s. Jobs are in v2, and reservations in v1."
                        .formatted(Refusal.quote(version))));
    return Answer.now(Reply.json(document::write));
  }
}
