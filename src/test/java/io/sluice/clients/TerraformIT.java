package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Google's Terraform provider under OpenTofu, against the jar. */
class TerraformIT {
  private static final String RESERVATION = "/v1/projects/admin/locations/US/reservations/prod";

  private final Path tofu = Sandbox.installed("tofu/bin/tofu");

  @Test
  void aReservationIsAppliedPlannedUpdatedAndDestroyed(@TempDir Path home) throws IOException {
    try (SluiceJar sluice = SluiceJar.serve(home, "")) {
      Api api = sluice.api();
      Sandbox sandbox = new Sandbox(sluice.url(), home);
      sandbox.copy("main.tf");
      // With the provider named by its folder there is no init, and nothing to download.
      sandbox.write(
          ".tofurc",
          """
          provider_installation {
            dev_overrides {
              "hashicorp/google" = "%s"
            }
          }
          """
              .formatted(providerFolder()));

      tofu(sandbox, "apply", "-auto-approve", "-var=concurrency=5");
      assertThat(api.get(RESERVATION).ok().get("concurrency").asInt()).isEqualTo(5);
      assertThat(
              api.get(RESERVATION + "/assignments").ok().at("/assignments/0/assignee").asString())
          .isEqualTo("projects/alpha");

      assertThat(tofu(sandbox, "plan", "-detailed-exitcode", "-var=concurrency=5"))
          .contains("No changes.");

      assertThat(tofu(sandbox, "apply", "-auto-approve", "-var=concurrency=0"))
          .contains("0 added, 1 changed, 0 destroyed");
      JsonNode updated = api.get(RESERVATION).ok();
      assertThat(updated.has("concurrency")).isFalse();
      assertThat(updated.get("slotCapacity").asInt()).isEqualTo(100);

      tofu(sandbox, "destroy", "-auto-approve", "-var=concurrency=0");
      assertThat(api.get(RESERVATION).status()).isEqualTo(404);
    }
  }

  private static Path providerFolder() throws IOException {
    try (Stream<Path> files = Files.walk(Sandbox.installed("tofu/plugins"))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("terraform-provider-google_"))
          .findFirst()
          .orElseThrow()
          .getParent();
    }
  }

  private String tofu(Sandbox sandbox, String... arguments) {
    List<String> command = new ArrayList<>(List.of(tofu.toString()));
    command.addAll(List.of(arguments));
    command.add("-no-color");
    Map<String, String> variables =
        Map.of(
            "TF_CLI_CONFIG_FILE",
            sandbox.home().resolve(".tofurc").toString(),
            "TF_IN_AUTOMATION",
            "1",
            "TF_INPUT",
            "0",
            "CHECKPOINT_DISABLE",
            "1",
            "GOOGLE_OAUTH_ACCESS_TOKEN",
            Sandbox.TOKEN,
            "GOOGLE_BIGQUERY_RESERVATION_CUSTOM_ENDPOINT",
            sandbox.service() + "/v1/");
    return Sandbox.Exit.of(sandbox.start(command, variables)).ok();
  }
}
