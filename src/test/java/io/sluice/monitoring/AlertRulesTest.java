package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AlertRulesTest {
  private final List<String> names = AlertRules.names();

  @Test
  void promtoolAcceptsTheRulesAndPassesTheirCases() {
    Promtool.passes(AlertRules.files(), "check", "rules", "--lint-fatal");
    Promtool.passes(AlertRules.testFiles(), "test", "rules");
  }

  @Test
  void everyAlertHasAFiringAndAQuietCase() {
    Map<Boolean, Set<String>> quiet =
        AlertRules.testFiles().stream()
            .flatMap(file -> AlertRules.read(file).findParents("eval_time").stream())
            .collect(
                Collectors.partitioningBy(
                    check -> check.get("exp_alerts").isEmpty(),
                    Collectors.mapping(
                        check -> check.get("alertname").asString(), Collectors.toSet())));
    assertThat(quiet.get(false)).as("firing").containsExactlyInAnyOrderElementsOf(names);
    assertThat(quiet.get(true)).as("quiet").containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void everyAlertLinksToASectionOfTheRunbookThatStatesItsSeverity() throws IOException {
    Map<String, String> sections = new HashMap<>();
    Pattern.compile("(?ms)^### (\\w+)\\R(.*?)(?=^##|\\z)")
        .matcher(Files.readString(Path.of("docs/runbook.md")))
        .results()
        .forEach(section -> sections.put(section.group(1), section.group(2)));
    assertThat(sections.keySet()).containsExactlyInAnyOrderElementsOf(names);

    for (JsonNode alert : AlertRules.alerts()) {
      String name = alert.get("alert").asString();
      String delay = alert.has("for") ? "after " + alert.get("for").asString() : "at once";
      assertThat(alert.at("/annotations/runbook_url").asString())
          .isEqualTo("docs/runbook.md#" + name.toLowerCase(Locale.ROOT));
      assertThat(sections.get(name))
          .containsIgnoringCase(
              "**" + alert.at("/labels/severity").asString() + ", " + delay + ".**")
          .contains("**Look", "**Mend");
    }
  }

  @Test
  void rulesScopedToTheCasesJobsStillPassThem(@TempDir Path folder) throws IOException {
    scopeRules("job=~\"q|other\"", folder);
    List<Path> cases = new ArrayList<>();
    for (Path file : AlertRules.testFiles()) {
      cases.add(Files.copy(file, folder.resolve("tests").resolve(file.getFileName())));
    }
    Promtool.passes(cases, "test", "rules");
  }

  @Test
  void rulesScopedToAnotherJobIgnoreTheCases(@TempDir Path folder) throws IOException {
    scopeRules("job=\"elsewhere\"", folder);
    List<Path> cases = new ArrayList<>();
    for (Path file : AlertRules.testFiles()) {
      JsonNode tests = AlertRules.read(file);
      for (JsonNode check : tests.findParents("eval_time")) {
        ObjectNode quiet = (ObjectNode) check;
        quiet.putArray("exp_alerts");
        if (check.get("alertname").asString().equals("SluiceMetricsAbsent")) {
          quiet.put("eval_time", "4m"); // Later it rightly says that the other job is absent.
        }
      }
      cases.add(folder.resolve("tests").resolve(file.getFileName()));
      AlertRules.YAML.writeValue(cases.getLast().toFile(), tests);
    }
    Promtool.passes(cases, "test", "rules");
  }

  /** The two replacements that {@code docs/monitoring.md} promises are enough. */
  private static void scopeRules(String matchers, Path folder) throws IOException {
    Files.createDirectory(folder.resolve("tests"));
    for (Path file : AlertRules.files()) {
      JsonNode groups = AlertRules.read(file);
      for (JsonNode rule : groups.findParents("expr")) {
        String scoped =
            rule.get("expr")
                .asString()
                .replaceAll("\\b(up|sluice[_:][\\w:]+)\\b", "$1{" + matchers + "}")
                .replace("}{", ", ");
        ((ObjectNode) rule).put("expr", scoped);
      }
      AlertRules.YAML.writeValue(folder.resolve(file.getFileName()).toFile(), groups);
    }
  }
}
