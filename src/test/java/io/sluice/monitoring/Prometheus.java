package io.sluice.monitoring;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A real Prometheus on loopback, run from the documented file but scraping every second. */
record Prometheus(Child child, Api api) implements AutoCloseable {
  static Prometheus scraping(SluiceJar sluice, Path home, String... alertmanagers)
      throws IOException {
    Path configuration =
        Examples.adapt(
            "prometheus.yml",
            home,
            Map.of(
                "15s",
                "1s",
                "../../alerts",
                AlertRules.FOLDER.toString(),
                "127.0.0.1:9470",
                sluice.url().getAuthority(),
                "[127.0.0.1:9093]",
                Arrays.toString(alertmanagers)));
    String address = "127.0.0.1:" + Child.freePort();
    Child child =
        Child.start(
            Programs.require("prometheus").toString(),
            "--config.file=" + configuration,
            "--storage.tsdb.path=" + home.resolve("prometheus"),
            "--web.listen-address=" + address);
    child.awaitOutput(Pattern.compile("Server is ready"));
    return new Prometheus(child, new Api(URI.create("http://" + address)));
  }

  /** Whether it gives a number now. NaN is none: it draws nothing. */
  boolean hasValue(String query) {
    return data("query?query=" + encode(query))
        .get("result")
        .valueStream()
        .anyMatch(series -> isNumber(series.get("value")));
  }

  /** Whether it gives a number at some step since then. */
  boolean hadValue(String query, Instant since, Duration step) {
    return data(
            "query_range?query=%s&start=%s&end=%s&step=%d"
                .formatted(encode(query), since, Instant.now(), step.toSeconds()))
        .findValues("values")
        .stream()
        .flatMap(JsonNode::valueStream)
        .anyMatch(Prometheus::isNumber);
  }

  List<String> labelValues(String label, String series) {
    return data("label/" + label + "/values?match%5B%5D=" + encode(series))
        .valueStream()
        .map(JsonNode::asString)
        .toList();
  }

  /** For each rule: {@code ok}, {@code err}, or {@code unknown} before its first evaluation. */
  List<String> ruleHealth() {
    return data("rules").findValuesAsString("health");
  }

  @Override
  public void close() {
    child.close();
  }

  private JsonNode data(String path) {
    return api.get("/api/v1/" + path).ok().get("data");
  }

  private static boolean isNumber(JsonNode sample) {
    return !sample.get(1).asString().matches("NaN|[+-]Inf");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
