package io.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Google's own discovery document for one of its APIs. */
record GoogleApi(JsonNode document) {
  static GoogleApi load(String name) {
    try {
      return new GoogleApi(
          new Api.Answer(200, Files.readString(Programs.reference("discovery/" + name))).json());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asserts that each field of the value is one of the schema's, with the schema's type. */
  void assertConforms(String schema, JsonNode value) {
    check(schema, document.get("schemas").get(schema), value);
  }

  private void check(String path, JsonNode schema, JsonNode value) {
    assertThat(schema).as("%s in Google's API", path).isNotNull();
    if (schema.has("$ref")) {
      check(path, document.get("schemas").get(schema.get("$ref").asString()), value);
      return;
    }
    String type = schema.get("type").asString();
    assertThat(value.getNodeType().name())
        .as(path)
        .isEqualToIgnoringCase(type.replace("integer", "number"));
    if (value.isArray()) {
      value.forEach(item -> check(path + "[]", schema.get("items"), item));
    }
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      JsonNode declared =
          schema.has("properties")
              ? schema.get("properties").get(field.getKey())
              : schema.get("additionalProperties");
      check(path + "." + field.getKey(), declared, field.getValue());
    }
  }
}
