package io.sluice.http;

import static io.sluice.http.Served.RESERVATIONS;
import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.json;
import static io.sluice.http.Served.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class AssignmentApiTest {
  private static final String PARENT = "projects/admin/locations/US/reservations/";
  private static final String SEARCH = "/v1/projects/-/locations/US:searchAllAssignments";
  private static final String ALPHA = "{'assignee':'projects/alpha','jobType':'QUERY'}";

  @RegisterExtension final Served served = new Served();

  @BeforeEach
  void assignTheOrganizationToProd() {
    served.reserve(1);
    served.api.post(RESERVATIONS + "?reservationId=test", "").ok();
  }

  @Test
  void whatBqSendsAssignsAProjectUnderAGeneratedName() {
    JsonNode created =
        assign(
            "test/assignments",
            "{'job_type':'QUERY','assignee':'projects/alpha','principal':'','precedence':0}");

    assertThat(created.get("name").asString()).matches(PARENT + "test/assignments/[a-z0-9-]+");
    assertThat(served.api.get(RESERVATIONS + "/test/assignments").ok().get("assignments"))
        .containsExactly(created);
    assertThat(served.submit("job").get("reservationId").asString()).isEqualTo("admin:US.test");
    refused(served.api.post(RESERVATIONS + "/prod/assignments", ALPHA), 409, "duplicate");
  }

  @Test
  void noneSendsAProjectOnDemandDespiteItsOrganization() {
    JsonNode created = assign("none/assignments", ALPHA);

    assertThat(served.submit("job").has("reservationId")).isFalse();
    assertThat(served.api.get(RESERVATIONS + "/none/assignments").ok().get("assignments"))
        .containsExactly(created);
  }

  @Test
  void jobTypesHaveTheNumbersOfGooglesProtocol() {
    Map.of(
            1,
            "PIPELINE",
            2,
            "QUERY",
            4,
            "BACKGROUND",
            6,
            "CONTINUOUS",
            10,
            "AUTOMATIC_MATERIALIZED_VIEW_REFRESH")
        .forEach((number, name) -> {
          String body = "{'assignee':'projects/alpha','jobType':%s}".formatted(number);
          assertThat(assign("test/assignments", body).get("jobType").asString()).isEqualTo(name);
        });
  }

  @Test
  void aDashListsTheAssignmentsOfEveryReservationInPages() {
    assign("test/assignments", ALPHA);

    JsonNode first = served.api.get(RESERVATIONS + "/-/assignments?pageSize=1").ok();
    JsonNode second =
        served
            .api
            .get(RESERVATIONS + "/-/assignments?pageToken=" + first.get("nextPageToken").asString())
            .ok();

    assertThat(first.findValuesAsString("assignee")).containsExactly("organizations/1");
    assertThat(second.findValuesAsString("assignee")).containsExactly("projects/alpha");
    refused(served.api.get(RESERVATIONS + "/unknown/assignments"), 404, "notFound");
  }

  @Test
  void theSearchFindsTheNearestAssignment() {
    assign("test/assignments", ALPHA);

    assertThat(
            served
                .api
                .get(SEARCH + "?query=assignee%3Dprojects%2Falpha")
                .ok()
                .findValuesAsString("assignee"))
        .containsExactly("projects/alpha");
    assertThat(
            served
                .api
                .get(SEARCH + "?query=assignee=projects/beta")
                .ok()
                .findValuesAsString("assignee"))
        .containsExactly("organizations/1");
    assertThat(invalid(served.api.get(SEARCH + "?query=alpha"))).contains("assignee=projects/ID");
    assertThat(invalid(served.api.get(SEARCH))).contains("query is required");
  }

  @Test
  void anAssignmentMovesAndIsDeleted() {
    assign("prod/assignments?assignmentId=mine", ALPHA);

    assertThat(assign("prod/assignments/mine:move", "{'destinationId':'%stest'}".formatted(PARENT)))
        .isEqualTo(
            json(
                "{'name':'%stest/assignments/mine','assignee':'projects/alpha','jobType':'QUERY','state':'ACTIVE'}"
                    .formatted(PARENT)));
    JsonNode renamed =
        assign(
            "test/assignments/mine:move",
            "{'destination_id':'%snone','assignment_id':'ours'}".formatted(PARENT));

    String path = "/v1/" + renamed.get("name").asString();
    assertThat(path).endsWith("/none/assignments/ours");
    assertThat(served.send("DELETE", path, "").ok()).isEqualTo(json("{}"));
    refused(served.send("DELETE", path, ""), 404, "notFound");
  }

  @Test
  void aBadAssignmentIsRefusedByName() {
    Map.of(
            "{'jobType':'QUERY'}", "assignee is required",
            "{'assignee':'projects/alpha'}", "jobType is required",
            "{'assignee':'projects/alpha','jobType':5}", "jobType: it must be one of",
            "{'assignee':'alpha','jobType':2}", "projects/ID",
            "{'assignee':'projects/alpha','jobType':2,'principal':'someone'}",
                "principal is not supported",
            "{'assignee':'projects/alpha','jobType':2,'precedence':'3'}",
                "precedence is not supported",
            "{'assignee':'projects/alpha','condition':{'expression':'true'}}",
                "condition is not supported",
            "{'assignee':'projects/alpha','scheduling_policy':{'max_slots':100}}",
                "schedulingPolicy is not")
        .forEach((body, cause) ->
            assertThat(invalid(served.api.post(RESERVATIONS + "/test/assignments", body)))
                .contains(cause));
    assertThat(
            invalid(
                served.api.post(
                    RESERVATIONS + "/test/assignments/a:move", "{'destinationId':'prod'}")))
        .contains("destinationId \"prod\"");
    assertThat(served.api.get(RESERVATIONS + "/test/assignments").ok().get("assignments"))
        .isEmpty();
  }

  private JsonNode assign(String path, String body) {
    return served.api.post(RESERVATIONS + "/" + path, body).ok();
  }
}
