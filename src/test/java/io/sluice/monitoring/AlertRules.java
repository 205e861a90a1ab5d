package io.sluice.monitoring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The files under {@code alerts/}. */
final class AlertRules {
  static final Path FOLDER = Path.of("alerts").toAbsolutePath();
  static final YAMLMapper YAML = new YAMLMapper();

  private AlertRules() {}

  static List<Path> files() {
    return filesIn(FOLDER);
  }

  static List<Path> testFiles() {
    return filesIn(FOLDER.resolve("tests"));
  }

  /** The alerting rules, without the recording ones. */
  static List<JsonNode> alerts() {
    return files().stream().flatMap(file -> read(file).findParents("alert").stream()).toList();
  }

  static List<String> names() {
    return alerts().stream().map(alert -> alert.get("alert").asString()).toList();
  }

  static JsonNode read(Path yaml) {
    return YAML.readTree(yaml.toFile());
  }

  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
