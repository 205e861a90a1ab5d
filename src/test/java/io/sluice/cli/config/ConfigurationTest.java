package io.sluice.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.access.Access;
import io.sluice.backend.BackendSettings;
import io.sluice.engine.EngineSettings;
import io.sluice.http.HttpLimits;
import io.sluice.http.ListenAddress;
import io.sluice.model.Edition;
import io.sluice.model.Hierarchy;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.service.Declarations;
import io.sluice.service.Declarations.DeclaredReservation;
import io.sluice.stats.StatsSettings;
import io.sluice.store.PostgresSettings;
import io.sluice.store.StoreSettings;
import io.sluice.watch.WatchSettings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  private static final String EVERY_KEY =
      """
      listen: 127.0.0.1:8000
      data: state
      default_location: eu
      history_retention: 7d
      history_max_bytes: 2GB
      capacity:
        on_demand_slots: 100
        committed_slots: 1_200
        min_slots_per_job: 020
      queue_limits: {interactive: 3, batch: 4}
      metrics: {max_projects: 5, max_on_demand_pools: 6}
      reservations:
        - id: admin:US.prod
          slot_capacity: 500
          autoscale_max_slots: 50
          target_job_concurrency: 4
          ignore_idle_slots: Yes
          edition: enterprise_plus
          assignees: [organizations/7, folders/1001]
      queue_timeouts:
        - {resource: projects/alpha, location: US, interactive_ms: 600000}
        - {resource: organizations/7, batch_ms: -1}
      hierarchy:
        organization: 7
        folders: {1001: [alpha], "1002": []}
      """;

  @TempDir Path folder;

  private Configuration read(String yaml, Map<String, String> environment) throws IOException {
    return Configuration.read(Files.writeString(folder.resolve("s.yaml"), yaml), environment);
  }

  private Configuration read(String yaml) throws IOException {
    return read(yaml, Map.of());
  }

  @Test
  void everyKeyReachesItsSetting() throws IOException {
    ProjectId alpha = new ProjectId("alpha");
    Resource.Organization organization = new Resource.Organization("7");
    Resource.Folder first = new Resource.Folder("1001");
    Location eu = new Location("EU");

    assertThat(read(EVERY_KEY))
        .isEqualTo(
            new Configuration(
                ListenAddress.parse("127.0.0.1:8000"),
                eu,
                new StoreSettings(folder.resolve("state"), Duration.ofDays(7), 2_000_000_000L),
                null,
                new EngineSettings(
                    100,
                    1200,
                    20,
                    new PerPriority<>(3, 4),
                    new Hierarchy(
                        organization,
                        Set.of(first, new Resource.Folder("1002")),
                        Map.of(alpha, first))),
                new StatsSettings(5, 6),
                BackendSettings.Embedded.defaults(),
                WatchSettings.DEFAULTS,
                new Declarations(
                    List.of(
                        new DeclaredReservation(
                            ReservationId.parse("admin:US.prod"),
                            new ReservationSettings(
                                500, 50, 4, true, Edition.ENTERPRISE_PLUS, Labels.NONE),
                            List.of(organization, first))),
                    Map.of(
                        new TimeoutOption(alpha, Location.US, Priority.INTERACTIVE),
                        new QueueTimeout(600_000),
                        new TimeoutOption(organization, eu, Priority.BATCH),
                        QueueTimeout.NO_QUEUEING)),
                new Security(null, Access.OPEN, null, HttpLimits.defaults())));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "# nothing\n", "---\n", "{}", "capacity:\nreservations:\n#  - id: x\n"})
  void aFileThatSaysNothingGivesTheDefaults(String yaml) throws IOException {
    assertThat(read(yaml))
        .isEqualTo(
            new Configuration(
                ListenAddress.DEFAULT,
                Location.US,
                new StoreSettings(Path.of("sluice-data"), Duration.ofDays(30), 10_000_000_000L),
                null,
                EngineSettings.DEFAULTS,
                StatsSettings.DEFAULTS,
                BackendSettings.Embedded.defaults(),
                WatchSettings.DEFAULTS,
                Declarations.NONE,
                new Security(null, Access.OPEN, null, HttpLimits.defaults())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsReadsTheSame(Charset charset) throws IOException {
    Path file = folder.resolve("windows.yaml");
    Files.write(file, ("\uFEFF" + EVERY_KEY.replace("\n", "\r\n")).getBytes(charset));

    assertThat(Configuration.read(file, Map.of())).isEqualTo(read(EVERY_KEY));
  }

  @Test
  void aVariablesTextStaysText() throws IOException {
    String text = "a: [b] # $1 \\ ${OTHER}";

    Configuration configuration =
        read(
            "data: /srv/${DIR}/$${HOME}\nqueue_limits: {batch: \"${N}\"}",
            Map.of("DIR", text, "N", "12"));

    assertThat(configuration.store().data()).hasToString("/srv/" + text + "/${HOME}");
    assertThat(configuration.engine().queueLimits().batch()).isEqualTo(12);
  }

  @Test
  void anAliasStandsForItsAnchorAndAnAssigneeMayRecurInAnotherLocation() throws IOException {
    Configuration configuration =
        read(
            """
            reservations:
              - {id: "admin:US.prod", assignees: &all [projects/alpha]}
              - {id: "admin:EU.prod", assignees: *all}
            """);

    assertThat(configuration.declarations().reservations().get(1).assignees())
        .containsExactly(new ProjectId("alpha"));
  }

  @Test
  void theStoreIsAUrlOrAMapping() throws IOException {
    String url = "jdbc:postgresql://a:5433,[::1]/sluice?sslmode=verify-full&password=p%40ss";

    assertThat(read("store: " + url).postgres())
        .isEqualTo(new PostgresSettings(url, null, null, Duration.ofSeconds(3)))
        .hasToString("jdbc:postgresql://a:5433,[::1]/sluice");
    assertThat(
            read(
                    "store: {url: \"%s\", user: me, password: \"${P}\", leader_timeout: 10s}"
                        .formatted(url),
                    Map.of("P", "a&b%"))
                .postgres())
        .isEqualTo(new PostgresSettings(url, "me", "a&b%", Duration.ofSeconds(10)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://me:s3cret@db/sluice",
        "jdbc:postgresql://me:s3cret@db/sluice",
        "jdbc:postgresql://db?password=s3cret",
        "jdbc:postgresql://db/sluice&password=s3cret",
        "jdbc:postgresql://db/sluice?password=s3cret%"
      })
  void aMalformedStoreUrlIsRefusedWithoutItsPassword(String url) {
    assertThatThrownBy(() -> read("store: " + url))
        .hasMessageContaining("Invalid store URL")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aTildeIsTheHomeFolder() throws IOException {
    assertThat(read("data: ~/queue").store().data())
        .isEqualTo(Path.of(System.getProperty("user.home"), "queue"));
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault("listn: x", "line 1, listn", "Unknown key. Did you mean listen?"),
        fault(
            "capacity:\n  onDemandSlots: 1",
            "line 2, capacity.onDemandSlots",
            "Did you mean on_demand_slots?"),
        fault(
            "metrics: {zebra: 1}",
            "line 1, metrics.zebra",
            "The keys here are max_projects, max_on_demand_pools."),
        fault(
            "reservations:\n- target: 1",
            "line 2, reservations[0].target",
            "Did you mean target_job_concurrency?"),
        fault("data: a\n\ndata: b", "line 3, data", "appears twice: it is also on line 1"),
        fault("data:", "line 1, data", "It has no value"),
        fault("data: \"\"", "line 1, data", "is empty"),
        fault("data: [a]", "line 1, data", "must be a single value"),
        fault("data: !env DIR", "line 1, data", "tags are not supported"),
        fault("data: \"a\\0\"", "line 1, data", "Invalid path"),
        fault("data: ${DIR}", "line 1, data", "variable DIR is not set"),
        fault("data: ${DIR:-x}", "line 1, data", "Write a variable as ${NAME}"),
        fault("queue_limits: {batch: ${N}}", "line 1", "put \"${NAME}\" in quotes"),
        fault("listen: a:b:c", "line 1, listen", "a:b:c"),
        fault("history_retention: 30", "line 1, history_retention", "a number and a unit"),
        fault("history_retention: 0", "line 1, history_retention", "keep no history"),
        fault("history_max_bytes: 0GB", "line 1, history_max_bytes", "keep no history"),
        fault("capacity: 5", "line 1, capacity", "must be a mapping"),
        fault(
            "capacity:\n  on_demand_slots: 1\n  committed_slots: -1\n  min_slots_per_job: 1",
            "line 3, capacity.committed_slots",
            "must be between 0 and"),
        fault("queue_limits:\n  batch: 1.5", "line 2, queue_limits.batch", "whole number"),
        fault("queue_limits:\n  batch: 99999999999", "line 2, queue_limits.batch", "too large"),
        fault("reservations: {id: x}", "line 1, reservations", "must be a list"),
        fault("reservations:\n- slot_capacity: 1", "line 2, reservations[0]", "id is missing"),
        fault("reservations:\n- id: prod", "line 2, reservations[0].id", "ADMIN_PROJECT:US.NAME"),
        fault("reservations:\n- id: a:US.none", "line 2, reservations[0].id", "on demand"),
        fault(
            "reservations:\n- id: a:US.r\n- id: a:us.r",
            "line 3, reservations[1].id",
            "a:US.r appears twice"),
        fault(
            "reservations:\n- id: a:US.r\n  ignore_idle_slots: maybe",
            "line 3, reservations[0].ignore_idle_slots",
            "true or false"),
        fault(
            "reservations:\n- id: a:US.r\n  edition: standard\n  target_job_concurrency: 1",
            "line 4, reservations[0].target_job_concurrency",
            "STANDARD"),
        fault(
            "reservations:\n- id: a:US.r\n  assignees: [folders/9]",
            "line 3, reservations[0].assignees[0]",
            "Unknown folder folders/9"),
        fault(
            "reservations:\n- id: a:US.r\n  assignees: [projects/p]\n- id: b:US.s\n  assignees: [projects/p]",
            "line 5, reservations[1].assignees[0]",
            "projects/p appears twice: it is also on line 3"),
        fault(
            "hierarchy:\n  folders:\n    1: [p]\n    2: [q, p]",
            "line 4, hierarchy.folders.2[1]",
            "p appears twice"),
        fault(
            "hierarchy:\n  folders:\n    sales: [p]",
            "line 3, hierarchy.folders.sales",
            "must be a number"),
        fault(
            "queue_timeouts:\n- {resource: organizations/2, batch_ms: 1}",
            "line 2, queue_timeouts[0].resource",
            "Unknown organization"),
        fault(
            "queue_timeouts:\n- {resource: projects/p, batch_ms: 0}",
            "line 2, queue_timeouts[0].batch_ms",
            "Invalid queue timeout 0"),
        fault(
            "queue_timeouts:\n- {resource: projects/p}",
            "line 2, queue_timeouts[0]",
            "sets nothing"),
        fault(
            "queue_timeouts:\n- {resource: projects/p, batch_ms: 1}\n- {resource: projects/p, batch_ms: 2}",
            "line 3, queue_timeouts[1].batch_ms",
            "appears twice"),
        fault("store: jdbc:sqlite:x.db", "line 1, store", "For SQLite, leave the store out"),
        fault("store: {user: me}", "line 1, store", "url is missing"),
        fault(
            "store:\n  url: jdbc:postgresql://db/x\n  leader_timeout: 10ms",
            "line 3, store.leader_timeout",
            "between 1s and 1h"),
        fault(
            "backend: {url: \"jdbc:postgresql://db/x\"}",
            "line 1, backend.max_concurrency",
            "It is missing"),
        fault(
            "backend: {url: 'jdbc:x:y', max_concurrency: 0}",
            "line 1, backend.max_concurrency",
            "between 1"),
        fault(
            "backend: {url: 'postgresql://db/x'}", "line 1, backend.url", "must start with jdbc:"),
        fault(
            "backend: {url: 'jdbc:x:y', max_concurrency: 4, connections: 5}",
            "line 1, backend.connections",
            "between 1 and 4"),
        fault("backend: {url: 'jdbc:x:y', datasets: d}", "line 1, backend.datasets", "Unknown key"),
        fault("backend: {url: simulated, datasets: x}", "line 1, backend.datasets", "Unknown key"),
        fault("backend: {max_concurrency: 0}", "line 1, backend.max_concurrency", "between 1 and"),
        fault("tls: {}", "line 1, tls", "certificate is missing"),
        fault("auth:", "line 1, auth", "Nobody could sign in"),
        fault("capacity:\n\ton_demand_slots: 1", "line 2", "not valid YAML"),
        fault("data: a\n---\ndata: b", "line 2", "single document"),
        fault("# a\nlisten:\u00A0x\ndata: b", "line 3", "Line 2 has a no-break space"),
        fault("just words", "line 1", "must be a mapping"));
  }

  private static Arguments fault(String yaml, String place, String cause) {
    return Arguments.of(yaml, place, cause);
  }

  @ParameterizedTest(name = "{1}: {2}")
  @MethodSource("faults")
  void aFaultIsOneLineThatNamesFileLineKeyAndCause(String yaml, String place, String cause) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(Misconfiguration.class)
        .hasMessageStartingWith(folder.resolve("s.yaml") + ", " + place + ": ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("\n");
  }

  @Test
  void aFileThatCannotBeReadIsNamedWithTheCause() throws IOException {
    Path latin1 =
        Files.writeString(
            folder.resolve("latin1"), "data: caf\u00e9\n", StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> Configuration.read(latin1, Map.of()))
        .hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> Configuration.read(folder.resolve("no"), Map.of()))
        .hasMessage(
            folder.resolve("no") + ": Cannot read the configuration: there is no such file.");
    assertThatThrownBy(() -> Configuration.read(folder, Map.of()))
        .isInstanceOf(Misconfiguration.class);
    assertThatThrownBy(() -> read("#".repeat(3_000_001))).hasMessageContaining("larger than 3 MB");
    assertThatThrownBy(() -> read("[".repeat(100_000)))
        .isInstanceOf(Misconfiguration.class)
        .hasMessageContaining("Nesting");
  }

  @Test
  void theExamplesInTheManualAreValid() throws IOException {
    List<String> examples =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(
                Files.readString(Path.of("docs/configuration.md"))
                    + Files.readString(Path.of("docs/commands.md")))
            .results()
            .map(block -> block.group(1))
            .toList();

    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      assertThat(read(example, Map.of("STATE_DIRECTORY", "/srv", "BATCH_LIMIT", "5")))
          .isNotEqualTo(read(""));
    }
  }
}
