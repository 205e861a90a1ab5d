package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DemoCommandIT {
  @Test
  void everyKindOfFateIsSoonCountedAndItsSuggestedCommandWorks() {
    try (SluiceJar demo = SluiceJar.start(SluiceJar.command("demo", "--listen=127.0.0.1:0"))) {
      for (String series :
          List.of(
              "queueing_seconds_total.*\"target\"",
              "queueing_seconds_total.*\"threshold\"",
              "queueing_seconds_total.*\"batch_limit\"",
              "jobs_rejected_total.*\"queue_full\"",
              "jobs_rejected_total.*\"admission_denied\"",
              "jobs_dropped_total.*\"queue_timeout\"",
              "jobs_dropped_total.*\"cancelled\"",
              "jobs_finished_total.*\"succeeded\"",
              "jobs_finished_total.*\"failed\"",
              "jobs_finished_total.*\"cancelled\"")) {
        Pattern aboveZero = Pattern.compile("(?m)^sluice_" + series + ".*} [0.]*[1-9]");
        await(series)
            .atMost(Child.PATIENCE)
            .pollInterval(Duration.ofMillis(250))
            .until(() -> aboveZero.matcher(demo.api().get("/metrics").body()).find());
      }

      String suggestion = demo.child().awaitOutput(Pattern.compile("\\./sluice (run .*)")).group(1);
      try (Child run = Child.start(SluiceJar.command(suggestion.split(" ", -1)))) {
        assertThat(run.awaitExit()).as(run.output()).isZero();
      }
      assertThat(demo.child().terminate()).isZero();
      assertThat(demo.child().output()).endsWith("removes its data.\n");
    }
  }
}
