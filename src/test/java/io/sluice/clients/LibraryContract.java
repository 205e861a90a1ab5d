package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What each of Google's client libraries must get from Sluice, by either way of running a query.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LibraryContract {
  /** The method of the API that the library's call begins with. */
  enum Call {
    INSERT,
    QUERY;

    String project(String name) {
      return name + "-" + lowerCase();
    }

    String lowerCase() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What the library gave its caller.
   *
   * @param pages the first column of each page
   * @param error the status, reason and message of what it threw; empty if nothing
   */
  record Outcome(List<List<Long>> pages, String error) {}

  TightQueues sluice;
  Path home;

  /** Runs a query to its end, and reads its rows a thousand at a time. */
  abstract Outcome query(Call call, String project, String sql);

  /** Skips the tests if the library is not installed. */
  void requireLibrary() {}

  @BeforeAll
  void serve(@TempDir Path folder) {
    home = folder;
    sluice = new TightQueues(folder);
  }

  @BeforeEach
  void findLibrary() {
    requireLibrary();
  }

  @AfterAll
  void stop() {
    sluice.close();
  }

  @ParameterizedTest
  @EnumSource
  void aQueryWaitsItsTurnAndThenReturnsSeveralPages(Call call) {
    String project = call.project("waiting");
    String lease = sluice.occupy(project);
    var running =
        submitOnce(call, project, "SELECT n FROM UNNEST(GENERATE_ARRAY(1, 2500)) n ORDER BY n");

    sluice.awaitPending(project);
    assertThat(running).isNotDone();
    sluice.release(project, lease);

    Outcome outcome = running.join();
    assertThat(outcome.error()).isEmpty();
    assertThat(outcome.pages()).hasSizeGreaterThan(1);
    assertThat(outcome.pages().stream().flatMap(List::stream).toList())
        .isEqualTo(LongStream.rangeClosed(1, 2500).boxed().toList());
    assertThat(sluice.jobs(project, "")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void aFullQueueIsAnError(Call call) {
    String project = call.project("full");
    sluice.occupy(project);
    sluice.occupy(project);

    assertThat(submitOnce(call, project, "SELECT 1").join().error())
        .contains("403", "quotaExceeded", "Quota exceeded");
    assertThat(sluice.jobs(project, "")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void deniedAdmissionIsAnError(Call call) {
    String lease = sluice.occupy(TightQueues.NO_QUEUE);
    int before = sluice.jobs(TightQueues.NO_QUEUE, "").size();

    String error = submitOnce(call, TightQueues.NO_QUEUE, "SELECT 1").join().error();

    sluice.release(TightQueues.NO_QUEUE, lease);
    assertThat(error).contains("400", "resourcesExceeded", "ADMISSION_DENIED");
    assertThat(sluice.jobs(TightQueues.NO_QUEUE, "")).hasSize(before);
  }

  @ParameterizedTest
  @EnumSource
  void aQueueTimeoutIsAnError(Call call) {
    String lease = sluice.occupy(TightQueues.IMPATIENT);
    int before = sluice.jobs(TightQueues.IMPATIENT, "").size();

    String error = submitOnce(call, TightQueues.IMPATIENT, "SELECT 1").join().error();

    sluice.release(TightQueues.IMPATIENT, lease);
    assertThat(error).contains("timeout", "did not start within 300 ms");
    assertThat(sluice.jobs(TightQueues.IMPATIENT, "")).hasSize(before + 1);
  }

  @ParameterizedTest
  @EnumSource
  void aCancellationIsAnError(Call call) {
    String project = call.project("cancelled");
    sluice.occupy(project);
    var running = submitOnce(call, project, "SELECT 1");

    String job = sluice.awaitPending(project);
    sluice.api().post("/bigquery/v2/projects/%s/jobs/%s/cancel".formatted(project, job), "").ok();

    assertThat(running.join().error()).contains("stopped", "User requested cancellation");
    assertThat(sluice.jobs(project, "")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void aQueryThatFailsAsItRunsIsAnError(Call call) {
    String project = call.project("failing");
    String sql = "SELECT DIV(1, n) FROM UNNEST(GENERATE_ARRAY(0, 1)) n";

    assertThat(submitOnce(call, project, sql).join().error()).containsIgnoringCase("by zero");
    assertThat(sluice.jobs(project, "")).hasSize(1);
  }

  /** Fails if the library hangs, or if it submits more than once. */
  private CompletableFuture<Outcome> submitOnce(Call call, String project, String sql) {
    String route = call == Call.INSERT ? "/jobs" : "/queries";
    int before = sluice.submissions();
    int beforeOnRoute = sluice.requests("POST", route);
    return CompletableFuture.supplyAsync(
            () -> {
              Outcome outcome = query(call, project, sql);
              assertThat(sluice.submissions()).as("submissions").isEqualTo(before + 1);
              assertThat(sluice.requests("POST", route)).as(route).isEqualTo(beforeOnRoute + 1);
              return outcome;
            },
            Thread::startVirtualThread)
        .orTimeout(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }
}
