package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the real process at random moments, and compares what clients were told with what it holds.
 */
class CrashIT {
  private static final int ROUNDS = Integer.getInteger("sluice.crashRounds", 2);
  private static final long SEED = Long.getLong("sluice.crashSeed", 1);

  @TempDir Path home;
  private final Random random = new Random(SEED);
  private Duration startTook = Duration.ofSeconds(1);

  @Test
  void jobsResultsAndTheCatalogueAreAsAcknowledged() throws Exception {
    try (Crowd crowd = new Crowd(SEED, "aborted")) {
      for (int round = 0; round < ROUNDS; round++) {
        if (round < 2 || random.nextInt(4) == 0) {
          killWhileStarting();
        }
        long leftBehind = Vitals.bytesIn(home.resolve("tmp").toFile());
        try (SluiceJar sluice = start()) {
          crowd.audit(sluice.api());
          crowd.setToWork(sluice.api());
          crowd.awaitAnswers(100 + random.nextInt(300));
          assertThat(sluice.child().output()).doesNotContain("WARN", "ERROR", "Exception");
          sluice.child().kill();
          crowd.rest();
        }
        if (OS.LINUX.isCurrentOs()) {
          assertThat(Vitals.bytesIn(home.resolve("tmp").toFile())).isLessThanOrEqualTo(leftBehind);
        }
        System.out.printf(
            "Killed %s times under load, with %s jobs%n", round + 1, crowd.jobs().size());
      }
      try (SluiceJar sluice = start()) {
        crowd.audit(sluice.api());
        crowd.auditOldResults(sluice.api());
      }
      assertThat(crowd.jobs())
          .as("the load ended jobs in every way")
          .extracting(job -> job.last().error())
          .contains(ToldJob.SUCCESS, "stopped", "timeout", "failed");
    }
  }

  /** The folder is touched only late in a start, and just after it the interrupted queries run. */
  private void killWhileStarting() throws Exception {
    try (Child child = Child.start(command())) {
      long millis = (long) (startTook.toMillis() * random.nextDouble(0.5, 1.2));
      assertThat(child.process().waitFor(millis, TimeUnit.MILLISECONDS))
          .as(child.output())
          .isFalse();
    }
  }

  private SluiceJar start() throws IOException {
    Instant began = Instant.now();
    SluiceJar sluice = SluiceJar.start(command());
    startTook = Duration.between(began, Instant.now());
    return sluice;
  }

  private ProcessBuilder command() throws IOException {
    return ShortLived.serve(home, Tenant.CONFIGURATION);
  }
}
