package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar under libfaketime, which steps the wall clock of that process alone. */
class ClockIT {
  private static final String LEASES = "/api/v1/projects/a/leases";

  @TempDir Path home;

  @Test
  void holdersPollsResultsAndHistorySurviveStepsEitherWay() throws IOException {
    ProcessBuilder command = ShortLived.serve(home, "capacity: {on_demand_slots: 10}");
    // Without its variable, the library reads the offset from the file at each look at the clock.
    command.command().addAll(0, List.of("env", "-u", "FAKETIME"));
    String faketime = Programs.require("faketime").toString();
    command.command().addAll(0, List.of(faketime, "-m", "--exclude-monotonic", "-f", "+0"));
    command.environment().put("FAKETIME_TIMESTAMP_FILE", setClock("+0").toString());
    command.environment().put("FAKETIME_NO_CACHE", "1");
    command.environment().put("FAKETIME_FORCE_MONOTONIC_FIX", "0");

    try (SluiceJar sluice = SluiceJar.start(command)) {
      try {
        stepTheClockOf(sluice);
      } finally {
        // The wrapper then ends by itself, and removes its shared memory.
        sluice.child().process().children().forEach(ProcessHandle::destroyForcibly);
        sluice.child().awaitExit();
      }
    }
  }

  private void stepTheClockOf(SluiceJar sluice) throws IOException {
    Api api = sluice.api();
    Line line = new Line(api, "a", "US", Set.of());
    String query =
        line.post(
                line.queries(), "{'query': 'SELECT 7', 'useLegacySql': false, 'timeoutMs': 60000}")
            .at("/jobReference/jobId")
            .asString();
    api.post(LEASES, "{'jobId': 'holder', 'ttlMs': 600000}").ok();
    var poll = api.send("POST", LEASES + "?waitMs=60000", "{'jobId': 'waiter'}");
    await().atMost(Child.PATIENCE).until(() -> api.get(LEASES + "/waiter").status() == 200);

    for (String offset : List.of("+1h", "+365d", "-365d")) {
      setClock(offset);
      long jobsTime = api.post("/api/v1/projects/b/leases", "").ok().get("creationTime").asLong();
      String viewsTime =
          line.select("SELECT UNIX_MILLIS(CURRENT_TIMESTAMP()), COUNT(*) FROM " + line.view("JOBS"))
              .get(0)
              .get(0);

      assertThat(List.of(jobsTime, Long.valueOf(viewsTime)))
          .as("Sluice is an hour ahead at %s", offset)
          .allSatisfy(time ->
              assertThat(Duration.ofMillis(time - System.currentTimeMillis()))
                  .isBetween(Duration.ofMinutes(55), Duration.ofMinutes(61)));
      assertThat(api.get(LEASES + "/holder").ok().get("state").asString()).isEqualTo("RUNNING");
      assertThat(line.rowsOf(query)).containsExactly(List.of("7"));
    }
    api.post(LEASES + "/holder/finish", "").ok();

    assertThat(poll.join().ok().get("state").asString()).isEqualTo("RUNNING");
    assertThat(sluice.child().output()).containsOnlyOnce("clock has jumped");
  }

  private Path setClock(String offset) throws IOException {
    Path next = Files.writeString(home.resolve("next"), offset);
    return Files.move(next, home.resolve("clock"), StandardCopyOption.ATOMIC_MOVE);
  }
}
