package io.sluice.monitoring.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** This package is the source of {@code dashboards/}. */
class DashboardsTest {
  private static final String REWRITE = "mvn test -Dtest=DashboardsTest -Ddashboards.write";

  private static JsonNode dashboard(Page page) {
    Dashboard dashboard =
        switch (page) {
          case OVERVIEW -> OverviewDashboard.build();
          case POOL -> PoolDashboard.build();
          case PROJECT -> ProjectDashboard.build();
        };
    return dashboard.json();
  }

  @ParameterizedTest
  @EnumSource
  void theCommittedFileIsCurrent(Page page) throws IOException {
    Path file = Path.of("dashboards", page.uid() + ".json");
    String text = Json.text(dashboard(page));
    if (System.getProperty("dashboards.write") != null) {
      Files.writeString(file, text);
    }
    assertThat(file).as("To rewrite it, run: " + REWRITE).hasContent(text);
  }

  @ParameterizedTest
  @EnumSource
  void passesGrafanasSchema(Page page) throws IOException {
    Schema schema = grafanasSchema();
    JsonNode dashboard = dashboard(page);
    assertThat(schema.validate(dashboard)).isEmpty();

    dashboard.withObject("/panels/0/gridPos").put("w", "wide");
    assertThat(schema.validate(dashboard)).isNotEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void everyPanelHasItsOwnTitleADescriptionAndAUnit(Page page) {
    List<JsonNode> panels =
        dashboard(page).get("panels").valueStream().filter(panel -> panel.has("targets")).toList();
    assertThat(panels).extracting(panel -> panel.get("title").asString()).doesNotHaveDuplicates();
    assertThat(panels)
        .isNotEmpty()
        .allSatisfy(panel -> {
          assertThat(panel.path("description").asString()).endsWith(".");
          assertThat(panel.at("/fieldConfig/defaults/unit").asString()).isNotEmpty();
        });
  }

  @ParameterizedTest
  @EnumSource
  void linksSetOnlyVariablesThatTheirTargetHas(Page page) {
    List<String> links = dashboard(page).findValuesAsString("url");
    for (Page target : EnumSet.complementOf(EnumSet.of(page))) {
      List<String> set =
          links.stream()
              .filter(link -> link.startsWith("/d/" + target.uid() + "?"))
              .flatMap(link ->
                  Pattern.compile("(?<=var-)\\w+|\\w+(?=:queryparam)").matcher(link).results())
              .map(match -> match.group())
              .toList();
      assertThat(set)
          .contains("datasource", "job")
          .isSubsetOf(dashboard(target).get("templating").findValuesAsString("name"));
    }
  }

  /**
   * The schema is generated, and says "object" where Grafana's own types say "any". Unmended, it
   * would refuse every override that names a series or sets a unit.
   */
  private static Schema grafanasSchema() throws IOException {
    JsonNode schema =
        new ObjectMapper()
            .readTree(Programs.reference("grafana/dashboard.jsonschema.json").toFile());
    schema.withObject("/definitions/MatcherConfig/properties/options").remove("type");
    schema.withObject("/definitions/DynamicConfigValue/properties/value").remove("type");
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(schema);
  }
}
