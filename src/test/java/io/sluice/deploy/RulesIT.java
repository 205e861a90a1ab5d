package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.monitoring.Promtool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules that the chart makes of {@code alerts/}. */
class RulesIT {
  private static final String SCOPE = "namespace=\"data\", job=\"data/queue-sluice\"";

  @TempDir Path home;

  @Test
  void everyRuleIsTheShippedOneWithEachSeriesScopedToTheRelease() throws IOException {
    Manifests release = render("");
    List<JsonNode> shipped = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("alerts"))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        shipped.addAll(Manifests.YAML.readTree(file.toFile()).findParents("expr"));
      }
    }
    check(release);

    List<JsonNode> rules = release.one("PrometheusRule").findParents("expr");
    for (JsonNode rule : rules) {
      String expression = rule.get("expr").asString();
      assertThat(expression)
          .doesNotContainPattern("\\b(up|sluice[\\w:]+)(?![\\w:]|\\{" + SCOPE + ")");
      ((ObjectNode) rule)
          .put("expr", expression.replace("{" + SCOPE + "}", "").replace(SCOPE + ", ", ""));
    }
    assertThat(rules).isNotEmpty().isEqualTo(shipped);
  }

  @Test
  void anAlertFiresAsTunedAndOnlyForItsOwnRelease() {
    Manifests release =
        render(
            """
            runbookUrl: 'https://example.com/$1',
            alertLabels: {team: data, channel: all},
            alerts: {
              SluiceQueueNearLimit: {threshold: 0.5, for: 1m, severity: page, labels: {channel: "1"}}}
            """);
    assertThat(release.targetLabels())
        .isEqualTo(Map.of("namespace", "data", "job", "data/queue-sluice"));
    check(release);

    String test =
        """
        rule_files: [rules.yml]
        tests:
          - interval: 1m
            input_series:
              - {series: 'sluice_project_queue_fill_ratio{%1$s, project="over"}', values: 0.6x3}
              - {series: 'sluice_project_queue_fill_ratio{%1$s, project="under"}', values: 0.4x3}
              - {series: 'sluice_project_queue_fill_ratio{namespace="data", job="b"}', values: 1x3}
            promql_expr_test:
              - expr: ALERTS{alertname="SluiceQueueNearLimit", alertstate="firing"}
                eval_time: 2m
                exp_samples:
                  - value: 1
                    labels: >-
                      ALERTS{alertname="SluiceQueueNearLimit", alertstate="firing", %1$s,
                      project="over", severity="page", team="data", channel="1"}
        """;
    Promtool.passes(
        List.of(Tool.write(home.resolve("test.yml"), test.formatted(SCOPE))), "test", "rules");
    assertThat(alerts(release).get("SluiceDown").at("/annotations/runbook_url").asString())
        .isEqualTo("https://example.com/$1#sluicedown");
  }

  @Test
  void everyMarkedThresholdCanBeSetEvenToZero() {
    List<String> tunable =
        alerts(render("")).entrySet().stream()
            .filter(alert -> alert.getValue().get("expr").asString().contains("# threshold"))
            .map(Map.Entry::getKey)
            .toList();

    for (String threshold : List.of("0", "86400000")) {
      Manifests release = render(forEach(tunable, "threshold: " + threshold));

      check(release);
      assertThat(Pattern.compile("(\\S+) # threshold").matcher(release.rules()).results())
          .hasSizeGreaterThan(tunable.size())
          .allMatch(mark -> mark.group(1).equals(threshold));
    }
  }

  @Test
  void switchingEveryAlertOffLeavesTheRecordingRules() {
    Manifests all = render("");

    Manifests release = render(forEach(alerts(all).keySet(), "enabled: false"));

    check(release);
    assertThat(alerts(release)).isEmpty();
    assertThat(release.one("PrometheusRule").findParents("record"))
        .isNotEmpty()
        .isEqualTo(all.one("PrometheusRule").findParents("record"));
  }

  private Manifests render(String settings) {
    return new Helm(home)
        .render(
            "{serviceMonitor: {enabled: true}, prometheusRule: {enabled: true, %s}}"
                .formatted(settings));
  }

  private void check(Manifests release) {
    Path rules = Tool.write(home.resolve("rules.yml"), release.rules());
    Promtool.passes(List.of(rules), "check", "rules", "--lint-fatal");
  }

  private static String forEach(Collection<String> alerts, String override) {
    return alerts.stream()
        .map(alert -> alert + ": {" + override + "}")
        .collect(Collectors.joining(", ", "alerts: {", "}"));
  }

  private static Map<String, JsonNode> alerts(Manifests release) {
    return release.one("PrometheusRule").findParents("alert").stream()
        .collect(Collectors.toMap(alert -> alert.get("alert").asString(), alert -> alert));
  }
}
