package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cli.config.Configuration;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The schema of the chart's {@code config} lists the same keys as Sluice's own reader. */
class ValuesSchemaTest {
  private static final Set<String> SET_BY_THE_CHART = Set.of("listen", "data", "tls", "watch");
  private static final Pattern KEYS = Pattern.compile("The keys here are (.*)\\.");

  @Test
  void everySectionHasTheKeysThatSluiceReads() throws IOException {
    JsonNode schema = Manifests.YAML.readTree(Helm.CHART.resolve("values.schema.json").toFile());

    compare(schema.at("/properties/config"), "%s");
  }

  /** {@code document} is a configuration in which {@code %s} stands for this schema's value. */
  private static void compare(JsonNode schema, String document) {
    if (document.endsWith("tokens: %s}}")) {
      return; // Its refusal lists no keys. ReleaseIT starts Sluice with each of them.
    }
    if (schema.has("items")) {
      compare(schema.get("items"), document.formatted("[%s]"));
    } else if (schema.has("properties")) {
      JsonNode properties = schema.get("properties");
      assertThat(properties.propertyNames())
          .as("the keys in values.schema.json at " + document)
          .containsExactlyInAnyOrderElementsOf(
              contexts(properties)
                  .flatMap(context -> keysOfSluice(document, context))
                  .distinct()
                  .toList());
      properties.forEachEntry((key, value) ->
          compare(value, document.formatted("{" + neededBefore(key) + key + ": %s}")));
    }
  }

  /** Bindings are read only once someone can sign in. */
  private static String neededBefore(String key) {
    return key.equals("bindings") ? "oidc: {issuer: 'https://127.0.0.1', audience: a}, " : "";
  }

  /** A backend's keys depend on its {@code url}. */
  private static Stream<String> contexts(JsonNode properties) {
    JsonNode urls = properties.at("/url/examples");
    return urls.isEmpty() ? Stream.of("") : urls.valueStream().map(url -> "url: " + url);
  }

  /** Sluice answers a key that is like none of a section's by listing them all. */
  private static Stream<String> keysOfSluice(String document, String context) {
    String refusal =
        assertThatThrownBy(
                () -> Configuration.parse(document.formatted("{zzzzzzzz: 1, " + context + "}")))
            .hasMessageFindingMatch(KEYS.pattern())
            .actual()
            .getMessage();
    return KEYS.matcher(refusal)
        .results()
        .flatMap(match -> Stream.of(match.group(1).split(", ")))
        .filter(key -> !(document.equals("%s") && SET_BY_THE_CHART.contains(key)));
  }
}
