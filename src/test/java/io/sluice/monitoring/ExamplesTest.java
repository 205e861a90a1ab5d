package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExamplesTest {
  private static final Path PROMETHEUS = Examples.FOLDER.resolve("prometheus.yml");

  @Test
  void promtoolAcceptsTheScrapeConfigurationWhereItLies() {
    Promtool.passes(List.of(PROMETHEUS), "check", "config");
  }

  @Test
  void thePageQuotesTheScrapeConfiguration() throws IOException {
    assertThat(Files.readString(PROMETHEUS)).contains(Examples.blocks("monitoring.md", "yaml"));
  }

  @Test
  void grafanasFilesAgreeWithPrometheusAndWithThePagesCommands() throws IOException {
    JsonNode source = read("grafana-datasource.yml").at("/datasources/0");
    JsonNode provider = read("grafana-dashboards.yml").at("/providers/0");

    assertThat(source.at("/jsonData/timeInterval").asString())
        .isNotEmpty()
        .isEqualTo(read("prometheus.yml").at("/global/scrape_interval").asString());
    assertThat(String.join("", Examples.blocks("monitoring.md", "sh")))
        .contains(
            "--web.listen-address=" + URI.create(source.get("url").asString()).getAuthority(),
            "-t " + provider.at("/options/path").asString() + " dashboards/*.json");
  }

  @Test
  void alertmanagersFileNamesOnlyAlertsThatExist() throws IOException {
    String text = Files.readString(Examples.FOLDER.resolve("alertmanager.yml"));
    assertThat(Pattern.compile("Sluice\\w+").matcher(text).results().map(name -> name.group()))
        .isNotEmpty()
        .isSubsetOf(AlertRules.names());
  }

  private static JsonNode read(String name) {
    return AlertRules.read(Examples.FOLDER.resolve(name));
  }
}
