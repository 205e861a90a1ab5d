package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunbookIT {
  private static final String RESERVATION =
      """
      reservations:
        - {id: "admin:US.prod", slot_capacity: 10, target_job_concurrency: 1, assignees: [organizations/1]}
      """;

  @Test
  void itsCommandsAndSettingsDoWhatItSays(@TempDir Path home) throws IOException {
    Programs.require("curl");
    String configuration = RESERVATION + String.join("", Examples.blocks("runbook.md", "yaml"));
    try (SluiceJar sluice = SluiceJar.serve(home, configuration)) {
      String leases = "/api/v1/projects/alpha/leases";
      Api api = sluice.api();
      api.post(leases, "{'jobId': 'j1', 'ttlMs': 600000}").ok();
      assertThat(api.post(leases, "{'jobId': 'j2', 'ttlMs': 600000}").ok().get("state").asString())
          .isEqualTo("PENDING");

      ProcessBuilder commands =
          new ProcessBuilder("sh", "-exc", String.join("", Examples.blocks("runbook.md", "sh")));
      commands.environment().putAll(Map.of("SLUICE_URL", sluice.url().toString(), "no_proxy", "*"));
      try (Child shell = Child.start(commands)) {
        int status = shell.awaitExit();
        assertThat(status).as(shell.output()).isZero();
      }

      assertThat(api.get(leases + "/j1").ok().get("cancelRequested").asBoolean()).isTrue();
      assertThat(api.get(leases + "/j2").ok().get("state").asString()).isEqualTo("RUNNING");
      assertThat(api.post(leases, "{}").ok().get("reservationId").asString())
          .isEqualTo("admin:US.spare");
    }
  }
}
