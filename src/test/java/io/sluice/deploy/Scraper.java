package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A real Prometheus, set up from a release's ServiceMonitor and rules as the operator would. */
record Scraper(Child child, Api api) implements AutoCloseable {
  static Scraper start(Manifests release, URI target, Path home) {
    ObjectNode configuration = Manifests.YAML.createObjectNode();
    configuration.putObject("global").put("scrape_interval", "1s").put("evaluation_interval", "1s");
    configuration
        .putArray("rule_files")
        .add(Tool.write(home.resolve("rules.yml"), release.rules()).toString());
    configuration.putArray("scrape_configs").add(job(release, target, home));

    String address = "127.0.0.1:" + Child.freePort();
    Child child =
        Child.start(
            Programs.require("prometheus").toString(),
            "--config.file=" + Tool.write(home.resolve("prometheus.yml"), configuration.toString()),
            "--storage.tsdb.path=" + home.resolve("prometheus"),
            "--web.listen-address=" + address);
    child.awaitOutput(Pattern.compile("Server is ready"));
    return new Scraper(child, new Api(URI.create("http://" + address)));
  }

  /** Waits for the query to give a series. A failure shows how the scrapes went. */
  void awaitSeries(String query) {
    String path = "/api/v1/query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8);
    await()
        .atMost(Child.PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .untilAsserted(() ->
            assertThat(api.get(path).ok().at("/data/result"))
                .as(() -> query + " from " + api.get("/api/v1/targets").body())
                .isNotEmpty());
  }

  @Override
  public void close() {
    child.close();
  }

  private static ObjectNode job(Manifests release, URI target, Path home) {
    JsonNode scrape = release.scrape();
    ObjectNode job =
        Manifests.YAML
            .createObjectNode()
            .put("job_name", "monitor")
            .put("scheme", scrape.get("scheme").asString())
            .put("metrics_path", scrape.get("path").asString());
    job.putObject("authorization")
        .put("credentials", release.secret(scrape.at("/authorization/credentials")));
    if (scrape.has("tlsConfig")) {
      String authority = release.secret(scrape.at("/tlsConfig/ca/secret"));
      job.putObject("tls_config")
          .put("server_name", scrape.at("/tlsConfig/serverName").asString())
          .put("ca_file", Tool.write(home.resolve("ca.crt"), authority).toString());
    }
    ObjectNode group = job.putArray("static_configs").addObject();
    group.putArray("targets").add(target.getAuthority());
    release.targetLabels().forEach(group.putObject("labels")::put);
    return job;
  }
}
