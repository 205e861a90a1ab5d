package io.sluice.monitoring.dashboards;

import tools.jackson.core.JsonPointer;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Builds JSON from YAML, which needs no quotes inside a Java string. */
final class Json {
  private static final ObjectMapper YAML = new YAMLMapper();
  private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");
  private static final DefaultPrettyPrinter LAYOUT =
      new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                  .withObjectEmptySeparator("")
                  .withArrayEmptySeparator(""))
          .withObjectIndenter(INDENT)
          .withArrayIndenter(INDENT);

  private Json() {}

  static ObjectNode of(String yaml) {
    return YAML.readValue(yaml, ObjectNode.class);
  }

  /** Sets the value at a path such as {@code /options/legend}, making the objects on the way. */
  static void set(ObjectNode root, String path, Object value) {
    JsonPointer pointer = JsonPointer.compile(path);
    root.withObject(pointer.head())
        .set(pointer.last().getMatchingProperty(), YAML.valueToTree(value));
  }

  static String text(JsonNode json) {
    return new ObjectMapper().writer().with(LAYOUT).writeValueAsString(json) + "\n";
  }
}
