package io.sluice.watch.standin;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Programs;
import java.io.IOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Checks requests and answers against Google's own discovery documents. */
public final class GoogleDescriptions {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode bigQuery = read("bigquery.v2.json");
  private final JsonNode reservations = read("bigqueryreservation.v1.json");

  /** Fails at anything that they do not describe, and returns the id of the method. */
  public String check(Asked asked, JsonNode answer) throws IOException {
    JsonNode api = asked.path().startsWith("/bigquery/") ? bigQuery : reservations;
    JsonNode method = method(api, asked);
    asked
        .query()
        .forEach((name, values) -> {
          JsonNode own = method.path("parameters").path(name);
          JsonNode parameter = own.isObject() ? own : api.path("parameters").path(name);
          assertThat(parameter.path("location").asString()).as(name).isEqualTo("query");
          assertThat(values.size() == 1 || parameter.has("repeated")).as(name).isTrue();
          values.forEach(value -> checkChoice(parameter, value, name));
        });
    checkMask(api, method.get("response"), Mask.parse(asked.get("fields", "")));
    if (asked.body() != null) {
      checkValue(api, method.get("request"), JSON.readTree(asked.body()), "request");
    }
    checkValue(api, method.get("response"), answer, "response");
    return method.get("id").asString();
  }

  private static JsonNode method(JsonNode api, Asked asked) {
    String verb = asked.body() == null ? "GET" : "POST";
    String root = "/" + api.get("servicePath").asString();
    return api.get("resources").findParents("flatPath").stream()
        .filter(method -> method.get("httpMethod").asString().equals(verb))
        .filter(method ->
            asked
                .path()
                .matches(root + method.get("flatPath").asString().replaceAll("\\{\\w+}", "[^/:]+")))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No such method: " + asked.path()));
  }

  private static void checkMask(JsonNode api, JsonNode type, Mask mask) {
    JsonNode schema = resolve(api, type);
    JsonNode object = schema.has("items") ? resolve(api, schema.get("items")) : schema;
    mask.parts().forEach((name, part) -> checkMask(api, property(object, name), part));
  }

  private static void checkValue(JsonNode api, JsonNode type, JsonNode value, String where) {
    JsonNode schema = resolve(api, type);
    String kind = schema.get("type").asString();
    boolean fits =
        switch (kind) {
          case "object" -> value.isObject();
          case "array" -> value.isArray();
          case "boolean" -> value.isBoolean();
          case "integer" -> value.isInt();
          case "string" ->
              value.isString()
                  && (!schema.path("format").asString().endsWith("int64")
                      || value.asString().matches("-?\\d+"));
          default -> kind.equals("any");
        };
    assertThat(fits).as("%s must be %s: %s", where, kind, value).isTrue();
    checkChoice(schema, value.asString(""), where);
    if (value.isArray()) {
      value.forEach(item -> checkValue(api, schema.get("items"), item, where));
    }
    value.forEachEntry((name, part) -> checkValue(api, property(schema, name), part, name));
  }

  private static void checkChoice(JsonNode schema, String value, String where) {
    if (schema.has("enum")) {
      assertThat(schema.get("enum").valueStream().map(JsonNode::asString))
          .as(where)
          .contains(value);
    }
  }

  private static JsonNode property(JsonNode schema, String name) {
    assertThat(schema.path("properties").has(name)).as("Google describes %s", name).isTrue();
    return schema.get("properties").get(name);
  }

  private static JsonNode resolve(JsonNode api, JsonNode type) {
    return type.has("$ref") ? api.get("schemas").get(type.get("$ref").asString()) : type;
  }

  private static JsonNode read(String name) {
    return JSON.readTree(Programs.reference("discovery/" + name).toFile());
  }
}
