package io.sluice.views;

import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.QuerySpec;
import io.sluice.query.Queries;
import io.sluice.store.StoreSettings;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Stores;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The copy behind the views is right, whatever happened to it or to the store. */
class HistoryTest {
  private static final String JOBS =
      "SELECT job_id, state FROM `region-us`.INFORMATION_SCHEMA.JOBS ORDER BY 1";

  @TempDir Path data;

  @Test
  void nothingIsOpenedUntilAViewIsRead() {
    try (Scene scene = new Scene(data)) {
      scene.lease("my-proj/a");
      Queries.DryRun plan =
          scene.embedded.queries().dryRun(Scene.ANN, Scene.submission(QuerySpec.of(JOBS))).join();
      assertThat(plan.schema()).hasToString("[job_id STRING, state STRING]");
      assertThat(data.resolve("history")).doesNotExist();

      assertThat(scene.rows(JOBS)).containsExactly("a|RUNNING");
      assertThat(file(data)).exists();
    }
  }

  @Test
  void aHistoryThatIsBehindCatchesUp() {
    leaveHistory(data, "a");
    try (Scene scene = new Scene(data)) {
      scene.finish("my-proj/a-held");
      scene.lease("my-proj/b");
      assertThat(scene.rows(JOBS)).containsExactly("a|DONE", "a-held|DONE", "b|RUNNING");
    }
  }

  @Test
  void aMissingOrUnreadableFileIsRebuilt() throws IOException {
    leaveHistory(data, "a");
    Files.delete(file(data));
    assertHoldsOnly("a");
    Files.writeString(file(data), "not a database");
    assertHoldsOnly("a");
  }

  @Test
  void damageThatOnlyAQueryMeetsIsMended() throws IOException {
    // Text that does not compress fills blocks of its own, which opening the file does not read.
    SplittableRandom random = new SplittableRandom(1);
    String lengths = "SELECT SUM(LENGTH(query)) FROM `region-us`.INFORMATION_SCHEMA.JOBS";
    String noise =
        random.ints(900_000, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
    try (Scene scene = new Scene(data)) {
      JobKey job = scene.submit(noise).join().status().job().key();
      scene.embedded.queries().job(Scene.ANN, job, 60_000).join();
      assertThat(scene.rows(lengths)).containsExactly("900000");
    }
    byte[] bytes = Files.readAllBytes(file(data));
    String amidText =
        Stream.of(new String(bytes, StandardCharsets.ISO_8859_1).split("\\x00{16,}"))
            .max(comparingInt(String::length))
            .orElseThrow();
    bytes[
            new String(bytes, StandardCharsets.ISO_8859_1).indexOf(amidText)
                + amidText.length() / 2] ^=
        1;
    Files.write(file(data), bytes);

    try (Scene scene = new Scene(data)) {
      assertThat(scene.rows(lengths)).containsExactly("900000");
    }
  }

  @Test
  void aQueryCannotTalkTheServiceIntoRebuilding() throws IOException {
    try (Scene scene = new Scene(data)) {
      scene.lease("my-proj/corrupt");
      assertThat(scene.rows(JOBS)).hasSize(1);
      Path witness = Files.createFile(data.resolve("history/witness"));

      JobRecord job =
          scene
              .submit("SELECT CAST(job_id AS INT64) FROM `region-us`.INFORMATION_SCHEMA.JOBS")
              .join();

      assertThat(job.status().error().message()).contains("corrupt");
      assertThat(witness).exists();
    }
  }

  @Test
  void theHistoryOfAnotherStoreIsNotBelieved(@TempDir Path other) throws IOException {
    leaveHistory(data, "a");
    leaveHistory(other, "foreign");
    Files.copy(file(other), file(data), java.nio.file.StandardCopyOption.REPLACE_EXISTING);
    assertHoldsOnly("a");
  }

  @Test
  void whatTheStoreHasPrunedIsGoneEvenIfItEndedUnseen() {
    StoreSettings brief =
        new StoreSettings(data, Duration.ofHours(1), StoreSettings.DEFAULT_MAX_BYTES);
    try (Scene scene =
        new Scene(new EmbeddedService(data, Scene.SETTINGS, () -> Stores.open(brief)))) {
      scene.lease("my-proj/old");
      scene.finish("my-proj/old");
      scene.lease("my-proj/unseen");
      scene.lease("my-proj/lasting");
      assertThat(scene.rows(JOBS)).hasSize(3);

      scene.finish("my-proj/unseen");
      scene.at(2 * 3600).lease("my-proj/new");
      scene.finish("my-proj/new");

      await()
          .untilAsserted(
              () -> assertThat(scene.rows(JOBS)).containsExactly("lasting|RUNNING", "new|DONE"));
    }
  }

  @Test
  void aQuerySeesAllThatWasAcknowledgedAfterTheClockSteppedBack() {
    try (Scene scene = new Scene(data)) {
      scene.at(100).embedded.time.stepWallClock(Duration.ofHours(-1));
      scene.lease("my-proj/a");
      assertThat(
              scene.rows(
                  "SELECT period_start FROM `region-us`.INFORMATION_SCHEMA.JOBS_TIMELINE WHERE period_start <= CURRENT_TIMESTAMP()"))
          .containsExactly("100");
    }
  }

  private static void leaveHistory(Path folder, String job) {
    try (Scene scene = new Scene(folder)) {
      scene.lease("my-proj/" + job);
      scene.finish("my-proj/" + job);
      scene.lease("my-proj/" + job + "-held");
      assertThat(scene.rows(JOBS)).hasSize(2);
    }
  }

  private void assertHoldsOnly(String job) {
    try (Scene scene = new Scene(data)) {
      assertThat(scene.rows(JOBS)).containsExactly(job + "|DONE", job + "-held|RUNNING");
    }
  }

  private static Path file(Path folder) {
    return folder.resolve("history/history-1.duckdb");
  }
}
