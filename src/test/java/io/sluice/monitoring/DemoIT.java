package io.sluice.monitoring;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** A real Prometheus scrapes {@code sluice demo}, and is asked what Grafana would ask it. */
class DemoIT {
  private static final Duration STEP = Duration.ofSeconds(2);

  /** The variables as a user would set them: a reservation with a target, and a project in it. */
  private static final Map<String, String> PICKED =
      Map.of("job", "sluice", "region", "US", "pool", "admin:US.dashboards", "project", "finance");

  private static final Map<String, String> BUILT_IN =
      Map.of(
          "__range", "3600s",
          "__interval", STEP.toSeconds() + "s",
          "__rate_interval", "10s",
          "__rate_interval_ms", "10000");

  private static SluiceJar demo;
  private static Prometheus prometheus;
  private static Instant start;

  @BeforeAll
  static void startBoth(@TempDir Path home) throws IOException {
    Programs.require("prometheus");
    demo = SluiceJar.start(SluiceJar.command("demo", "--listen=127.0.0.1:0"));
    start = Instant.now();
    prometheus = Prometheus.scraping(demo, home);
  }

  @AfterAll
  static void stopBoth() {
    if (prometheus != null) {
      prometheus.close();
    }
    if (demo != null) {
      // Not killed, so that it removes its temporary folder.
      demo.child().terminate();
      demo.close();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sluice_running_jobs > 0",
        "sluice_pending_jobs > 0",
        "sluice_jobs_finished_total{outcome='succeeded'} > 0",
        "sluice_jobs_dropped_total{reason='queue_timeout'} > 0",
        "sluice_jobs_rejected_total{reason='queue_full'} > 0",
        "sluice_jobs_rejected_total{reason='admission_denied'} > 0",
        "ALERTS{alertname='SluiceQueueFull', alertstate='firing'}",
        "ALERTS{alertname='SluiceJobsTimingOut', alertstate='firing'}"
      })
  void jobsRunQueueTimeOutAndAreRefused(String query) {
    eventually().until(() -> prometheus.hadValue(query, start, STEP));
  }

  @ParameterizedTest
  @ValueSource(strings = {"overview", "pool", "project"})
  void everyVariableAndEveryQueryOfADashboardReturnsData(String name) throws IOException {
    JsonNode dashboard =
        new ObjectMapper().readTree(Path.of("dashboards/sluice-" + name + ".json").toFile());
    Map<String, String> variables = chooseVariables(dashboard);

    List<JsonNode> empty = new ArrayList<>(dashboard.findParents("expr"));
    // WatchingServeIT asks those that only a watch can answer.
    empty.removeIf(
        target -> target.get("expr").asString().matches(".*sluice_watch_(errors|pool).*"));
    assertThat(empty).isNotEmpty();
    eventually()
        .untilAsserted(() -> {
          empty.removeIf(target -> hasData(target, variables));
          assertThat(empty).isEmpty();
        });
  }

  /** The rules' own cases use made-up series, so only this notices a name that Sluice lacks. */
  @Test
  void everySeriesThatARuleSelectsExists() {
    Pattern selector = Pattern.compile("sluice_(?!watch_)\\w+(\\{[^}]*})?");
    Set<String> missing =
        AlertRules.files().stream()
            .flatMap(file -> AlertRules.read(file).findValuesAsString("expr").stream())
            .flatMap(expression -> selector.matcher(expression).results())
            .map(match -> match.group())
            .collect(Collectors.toCollection(TreeSet::new));
    assertThat(missing).isNotEmpty();
    eventually()
        .untilAsserted(() -> {
          missing.removeIf(prometheus::hasValue);
          assertThat(missing).isEmpty();
          assertThat(prometheus.ruleHealth()).containsOnly("ok");
        });
  }

  /** Fills them in order, as Grafana does, and requires that each one's query offers the choice. */
  private static Map<String, String> chooseVariables(JsonNode dashboard) {
    Map<String, String> variables = new HashMap<>(BUILT_IN);
    for (JsonNode variable : dashboard.at("/templating/list")) {
      if (!variable.get("type").asString().equals("query")) {
        continue;
      }
      Matcher query =
          Pattern.compile("label_values\\((.+), (\\w+)\\)")
              .matcher(fill(variable.get("query").asString(), variables));
      assertThat(query.matches()).as(variable.toString()).isTrue();
      String name = variable.get("name").asString();
      String choice = variable.path("allValue").asString(PICKED.get(name));
      eventually()
          .untilAsserted(() ->
              assertThat(prometheus.labelValues(query.group(2), query.group(1)))
                  .anyMatch(value -> value.matches(choice), name + " is " + choice));
      variables.put(name, choice);
    }
    return variables;
  }

  private static boolean hasData(JsonNode target, Map<String, String> variables) {
    String query = fill(target.get("expr").asString(), variables);
    return target.path("instant").asBoolean()
        ? prometheus.hasValue(query)
        : prometheus.hadValue(query, start, STEP);
  }

  private static String fill(String query, Map<String, String> variables) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(query)
        .replaceAll(use -> requireNonNull(variables.get(use.group(1)), use.group()));
  }

  private static ConditionFactory eventually() {
    return await()
        .atMost(Child.PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(500));
  }
}
