package io.sluice.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cli.config.Configuration;
import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchSettingsTest {
  @Test
  void theSectionHoldsEveryOption() {
    WatchSettings settings =
        read("projects: [alpha], discover: true, admin_projects: [admin], locations: [region-eu],"
                + " interval: 2s, max_rps: 9, endpoint: 'http://127.0.0.1:1/', token_file: /t,"
                + " read_timeouts: true, billing_project: payer")
            .watch();

    assertThat(settings)
        .isEqualTo(
            new WatchSettings(
                List.of(new ProjectId("alpha")),
                true,
                List.of(new ProjectId("admin")),
                List.of(new Location("EU")),
                Duration.ofSeconds(2),
                9,
                URI.create("http://127.0.0.1:1"),
                Path.of("/t"),
                true,
                new ProjectId("payer")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "interval: 5m | watch.interval",
        "max_rps: 0 | watch.max_rps",
        "projects: alpha | must be a list",
        "project: [alpha] | projects",
        "endpoint: localhost:9470 | must be a URL",
        "endpoint: \"http://me:s3cret@localhost\" | must be a URL",
        "interval: 1s | nothing to watch",
        "discover: true, read_timeouts: true | --billing-project",
        "discover: true, billing_project: payer | --read-timeouts",
        "discover: true, endpoint: \"http://queue.example\" | not sent over plain HTTP"
      })
  void aMistakeIsNamed(String keys, String message) {
    assertThatThrownBy(() -> read(keys).watch().requireComplete())
        .hasMessageContaining(message)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void startUpNamesTheProjectsWhoseTimeoutAlertIsOff() {
    String both = "projects: [alpha, beta]";
    String timeouts = "queue_timeouts: [{resource: %s, interactive_ms: 1, batch_ms: 1}]";

    assertThat(said(read(both))).contains("of alpha, beta are unknown, so SluiceQueueTimeoutNear");
    assertThat(said(read(both, timeouts.formatted("projects/alpha")))).contains("of beta are");
    assertThat(said(read(both, timeouts.formatted("organizations/1"))))
        .contains("SluiceQueueFull")
        .doesNotContain("TimeoutNear");
    assertThat(said(read("discover: true"))).contains("of discovered projects are");
    assertThat(said(read(both + ", read_timeouts: true"))).doesNotContain("TimeoutNear");
  }

  private static Configuration read(String keys, String... more) {
    return Configuration.parse("watch: {" + keys + "}\n" + String.join("\n", more));
  }

  private static String said(Configuration file) {
    return String.join("\n", BlindSpots.of(file.watch(), file.givenToWatch()));
  }
}
