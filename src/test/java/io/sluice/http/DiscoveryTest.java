package io.sluice.http;

import static io.sluice.http.Served.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DiscoveryTest {
  private static final String LOCATION = "projects/*/locations/*";
  private static final String RESERVATION = LOCATION + "/reservations/*";

  @RegisterExtension final Served served = new Served();

  @Test
  void theDocumentsNameExactlyTheRoutesOfGooglesApis() {
    List<String> described = new ArrayList<>();
    for (String version : List.of("v1", "v2")) {
      JsonNode document = document(version);
      for (JsonNode method : document.findParents("httpMethod")) {
        String path =
            method.get("path").asString().replaceAll("\\{\\+(name|parent)}", resourceOf(method));
        described.add(
            route(method.get("httpMethod").asString(), document.get("basePath").asString() + path));
      }
    }

    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(
            Routes.of(
                    Served.LOOPBACK,
                    served.embedded.service(),
                    served.embedded.queries(),
                    served.telemetry,
                    () -> true)
                .all()
                .stream()
                .filter(route -> route.path().toString().matches("/(v1|bigquery/v2)/.*"))
                .map(route -> route(route.method().name(), route.path().toString()))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({"v1,bigqueryreservation.v1.json", "v2,bigquery.v2.json"})
  void eachMethodAndParameterIsGooglesButForce(String version, String file) {
    Map<String, JsonNode> google = new HashMap<>();
    GoogleApi.load(file)
        .document()
        .get("resources")
        .findParents("httpMethod")
        .forEach(method -> google.put(method.get("id").asString(), method));

    assertThat(document(version).findParents("httpMethod"))
        .isNotEmpty()
        .allSatisfy(ours -> {
          JsonNode theirs = google.get(ours.get("id").asString());
          assertThat(ours.get("path")).isEqualTo(theirs.get("path"));
          assertThat(ours.get("httpMethod")).isEqualTo(theirs.get("httpMethod"));
          assertThat(ours.get("parameters").properties())
              .filteredOn(parameter -> !parameter.getKey().equals("force"))
              .allSatisfy(parameter ->
                  assertThat(parameter.getValue().get("type"))
                      .isEqualTo(theirs.get("parameters").path(parameter.getKey()).get("type")));
        });
  }

  @Test
  void anotherVersionIsNotFound() {
    refused(served.api.get("/$discovery/rest?version=v3"), 404, "notFound");
  }

  private JsonNode document(String version) {
    return served.api.get("/$discovery/rest?version=" + version).ok();
  }

  /** The form of the resource name that a method of the Reservation API takes. */
  private static String resourceOf(JsonNode method) {
    String id = method.get("id").asString();
    boolean parent = method.get("parameters").has("parent");
    if (id.contains(".assignments.")) {
      return parent ? RESERVATION : RESERVATION + "/assignments/*";
    }
    if (id.endsWith("BiReservation")) {
      return LOCATION + "/biReservation";
    }
    return parent ? LOCATION : RESERVATION;
  }

  private static String route(String verb, String path) {
    return verb + " " + path.replaceAll("\\{[^}]*}", "*");
  }
}
