package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MappingIterator;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The Kubernetes objects of one release. */
public record Manifests(List<JsonNode> objects) {
  static final YAMLMapper YAML = new YAMLMapper();

  static Manifests parse(String documents) {
    try (MappingIterator<JsonNode> all = YAML.readerFor(JsonNode.class).readValues(documents)) {
      return new Manifests(all.readAll().stream().filter(JsonNode::isObject).toList());
    }
  }

  /** The generated {@code admin-token} or {@code scrape-token}. */
  public String token(String key) {
    return decode(one("Secret").get("data").get(key));
  }

  /** The text of Sluice's configuration file. */
  public String configuration() {
    return named("ConfigMap", workload().at("/metadata/name")).at("/data/sluice.yaml").asString();
  }

  public List<String> arguments() {
    return container().get("args").valueStream().map(JsonNode::asString).toList();
  }

  /** The alerts as a rule file. They match series with the {@link #targetLabels}. */
  public String rules() {
    return one("PrometheusRule").get("spec").toString();
  }

  /** The labels that the Prometheus operator would give the ServiceMonitor's target. */
  public Map<String, String> targetLabels() {
    JsonNode relabeling = scrape().at("/relabelings/0");
    return Map.of(
        "namespace",
        one("Service").at("/metadata/namespace").asString(),
        relabeling.get("targetLabel").asString(),
        relabeling.get("replacement").asString());
  }

  JsonNode scrape() {
    return one("ServiceMonitor").at("/spec/endpoints/0");
  }

  JsonNode workload() {
    return one("StatefulSet", "Deployment");
  }

  JsonNode pod() {
    return workload().at("/spec/template");
  }

  JsonNode container() {
    return pod().at("/spec/containers/0");
  }

  /** What a reference to a key of a Secret, {@code {name, key}}, stands for. */
  String secret(JsonNode reference) {
    return decode(
        named("Secret", reference.get("name")).get("data").get(reference.get("key").asString()));
  }

  List<JsonNode> all(String... kinds) {
    return objects.stream()
        .filter(object -> List.of(kinds).contains(object.get("kind").asString()))
        .toList();
  }

  JsonNode one(String... kinds) {
    return assertThat(all(kinds)).singleElement().actual();
  }

  JsonNode named(String kind, JsonNode name) {
    return assertThat(all(kind))
        .as("%s %s", kind, name)
        .filteredOn(object -> object.at("/metadata/name").equals(name))
        .singleElement()
        .actual();
  }

  /** With objects that are in the namespace beside the release. */
  Manifests with(String documents) {
    return new Manifests(
        Stream.concat(objects.stream(), parse(documents).objects().stream()).toList());
  }

  static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asString()), StandardCharsets.UTF_8);
  }
}
