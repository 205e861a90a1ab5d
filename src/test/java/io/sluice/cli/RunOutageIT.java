package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sluice run} while the service is away. */
class RunOutageIT {
  private static final Pattern READY = Pattern.compile("ready");

  @TempDir Path home;

  @Test
  void aRestartIsRiddenOutWhileWaitingRunningAndFinishing() throws IOException {
    try (OnePlace service = new OnePlace(home)) {
      String untilTold = "echo ready; until [ -e $SLUICE_LEASE ]; do sleep 0.1; done; exit 3";
      Child first = service.run("first", untilTold);
      first.awaitOutput(READY);
      Child second = service.run("second", untilTold);
      second.awaitOutput(Pattern.compile("waits at position 1"));

      service.crash();
      second.awaitOutput(Pattern.compile("unavailable"));
      Files.createFile(home.resolve("alpha:first"));
      first.awaitOutput(Pattern.compile("Trying again to free the place"));
      service.start();

      assertThat(first.awaitExit()).isEqualTo(3);
      second.awaitOutput(READY);

      service.crash();
      service.start();
      Files.createFile(home.resolve("alpha:second"));

      assertThat(second.awaitExit()).isEqualTo(3);
      assertThat(service.lease("first").at("/error/message").asString()).contains("status 3");
      assertThat(service.lease("second").at("/error/message").asString()).contains("status 3");
    }
  }

  @Test
  void theCommandIsStoppedWhenItsPlaceMayBeGivenAway() {
    try (OnePlace service = new OnePlace(home)) {
      Child run =
          service.start(
              service.command(
                  "--project alpha --ttl 5s", "sh", "-c", "echo ready; exec sleep 600"));
      run.awaitOutput(READY);

      service.crash();
      Child late = service.start(service.command("--project alpha --max-wait 0", "true"));

      assertThat(run.awaitExit()).isEqualTo(143);
      assertThat(run.output()).contains("not renewed in time");
      assertThat(late.awaitExit()).isEqualTo(75);
      assertThat(late.output()).contains("is unavailable (Connection refused").hasLineCount(1);
    }
  }
}
