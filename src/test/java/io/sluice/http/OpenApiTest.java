package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.RESERVATIONS;
import static io.sluice.http.Served.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.sluice.http.wire.RequestPath;
import io.sluice.http.wire.Route;
import io.sluice.model.EndReason;
import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import io.sluice.model.Priority;
import io.sluice.model.WaitReason;
import io.sluice.testing.Api;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Keeps the OpenAPI file true to the routes, and to what they take and give. */
class OpenApiTest {
  @RegisterExtension final Served served = new Served();

  private final Set<String> fieldsSeen = new HashSet<>();
  private List<Route> routes;
  private JsonNode spec;

  @BeforeEach
  void fetchTheFile() throws IOException {
    spec = new YAMLMapper().readTree(served.api.get("/api/v1/openapi.yaml").body());
    routes =
        Routes.of(
                Served.LOOPBACK,
                served.embedded.service(),
                served.embedded.queries(),
                served.telemetry,
                () -> true)
            .all();
    // Answers may gain fields, so the file leaves objects open. Here none may go undescribed.
    objectSchemas(spec)
        .toList()
        .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
  }

  @Test
  void itDescribesExactlyTheRoutesOfTheApi() {
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : spec.get("paths").properties()) {
      path.getValue()
          .propertyNames()
          .forEach(method -> described.add(method + " " + path.getKey()));
    }

    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(
            routes.stream()
                .map(route -> methodOf(route) + " " + route.path())
                .filter(route -> route.contains(" /api/v1/"))
                .toList());
  }

  @Test
  void itsEnumsAreTheModels() {
    JsonNode schemas = spec.at("/components/schemas");

    assertConstants(schemas.get("Priority"), Priority.values());
    assertConstants(schemas.get("WaitReason"), WaitReason.values());
    assertConstants(schemas.at("/Job/properties/state"), JobState.values());
    assertConstants(schemas.at("/Job/properties/kind"), JobKind.values());
    assertConstants(schemas.at("/Job/properties/endReason"), EndReason.values());
  }

  @Test
  void realRequestsAndAnswersFitItAndUseEveryFieldOfIt() {
    served.reserve(1);
    call(
        "POST",
        LEASES,
        "{'jobId':'a','requestId':'r','location':'US','priority':'BATCH','ttlMs':9000,'jobTimeoutMs':9000,'labels':{'k':'v'}}");
    call("POST", LEASES, "{'jobId':'b'}");
    call("GET", LEASES + "/b", "");
    call("GET", LEASES + "/unknown", "");
    call("POST", LEASES + "/b/renew", "");
    call("GET", "/api/v1/pools", "");
    call("GET", "/api/v1/pools/admin:US.prod/jobs?pageSize=1", "");
    call("POST", LEASES + "/a/finish", "{'error':{'message':'boom'}}");
    call("POST", LEASES + "/b/cancel", "");
    served.send("DELETE", RESERVATIONS + "/prod?force=true", "").ok();
    call("GET", "/api/v1/pools", "");

    assertThat(fieldsSeen)
        .containsExactlyInAnyOrderElementsOf(
            objectSchemas(spec)
                .flatMap(schema -> schema.get("properties").propertyStream().map(Map.Entry::getKey))
                .collect(Collectors.toSet()));
  }

  private void call(String method, String target, String body) {
    RequestPath path = RequestPath.parse(URI.create(target).getPath());
    Route route = new Routes(routes).find(HttpMethod.valueOf(method), path);
    JsonNode operation = spec.get("paths").get(route.path().toString()).get(methodOf(route));
    if (!body.isEmpty()) {
      assertFits(operation.get("requestBody"), json(body));
    }
    Api.Answer answer = served.send(method, target, body);
    JsonNode response = operation.get("responses").get(answer.status() == 200 ? "200" : "default");
    assertFits(
        response.has("$ref") ? spec.at(response.get("$ref").asString().substring(1)) : response,
        answer.json());
  }

  private void assertFits(JsonNode message, JsonNode value) {
    ObjectNode schema =
        (ObjectNode) message.get("content").get("application/json").get("schema").deepCopy();
    schema.set("components", spec.get("components"));
    assertThat(
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema)
                .validate(value))
        .as(value.toString())
        .isEmpty();
    noteFields(value);
  }

  private void noteFields(JsonNode value) {
    value.propertyNames().forEach(fieldsSeen::add);
    value
        .valueStream()
        .filter(inner -> !inner.equals(value.get("labels")))
        .forEach(this::noteFields);
  }

  private static Stream<JsonNode> objectSchemas(JsonNode node) {
    return Stream.concat(
        Stream.of(node).filter(schema -> schema.has("properties")),
        node.valueStream().flatMap(OpenApiTest::objectSchemas));
  }

  private static void assertConstants(JsonNode schema, Enum<?>[] constants) {
    assertThat(
            schema.get("enum").valueStream().map(name -> name.asString().toUpperCase(Locale.ROOT)))
        .containsExactlyElementsOf(Stream.of(constants).map(Enum::name).toList());
  }

  private static String methodOf(Route route) {
    return route.method().name().toLowerCase(Locale.ROOT);
  }
}
