package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.refusalOf;
import static io.sluice.testing.Fixtures.sharedPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.access.Access;
import io.sluice.engine.EngineSettings;
import io.sluice.model.JobState;
import io.sluice.model.JobView;
import io.sluice.model.Refusal;
import io.sluice.stats.StatsSettings;
import io.sluice.store.StoreException;
import io.sluice.testing.Stores;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DurabilityTest extends ServiceFixture {
  @Test
  void nothingThatSawUncommittedStateIsAnsweredBeforeTheCommit() {
    embedded.settle();
    CompletableFuture<Void> committing = new CompletableFuture<>();
    CompletableFuture<Void> mayCommit = new CompletableFuture<>();
    beforeStoreCall =
        method -> {
          if (method.equals("commit")) {
            committing.complete(null);
            mayCommit.join();
          }
        };
    var submission = submitting("a/j", 0);
    committing.join();

    CompletableFuture<Void> allDecided = new CompletableFuture<>();
    List<CompletableFuture<?>> answers =
        List.of(
            submission,
            service().job(ME, key("a/j")),
            submitting("a/j", 0),
            service().snapshot(),
            service().catalog(ME, catalog -> allDecided.complete(null)));
    allDecided.join();
    assertThat(answers).noneMatch(CompletableFuture::isDone);

    mayCommit.complete(null);
    embedded.settle();
    assertThat(answers).allMatch(CompletableFuture::isDone);
  }

  @Test
  void aFailedCommitStopsTheServiceAndLeavesNoRequestOpen() {
    submit("a/holder");
    CompletableFuture<JobView> poll = submitting("a/waiter", 60_000);
    embedded.settle();
    beforeStoreCall =
        method -> {
          if (method.equals("commit")) {
            throw new StoreException("committing", new IOException("disk error"));
          }
        };

    var finishing = service().finish(ME, key("a/holder"), null);

    assertThat(refusalOf(finishing).kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
    assertThat(refusalOf(poll).kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
    assertThatThrownBy(() -> service().stopped().join()).hasRootCauseMessage("disk error");
    assertThat(service().isReady()).isFalse();
  }

  @Test
  void aDeposedLeaderDoesNotEvenConfirmARenewal() throws SQLException {
    submit("a/holder");
    embedded.settle();
    try (Connection store = Stores.connect(data);
        Statement nextLeader = store.createStatement()) {
      nextLeader.execute("UPDATE checkpoint SET epoch = epoch + 1");
    }

    var renewal = service().renew(ME, key("a/holder"), 0);

    assertThat(refusalOf(renewal).kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
    assertThatThrownBy(() -> service().stopped().join())
        .hasRootCauseMessage("another instance has taken the lead.");
  }

  @Test
  void submissionsStopBeforeTheDiskIsFullWhileJobsCanStillFinish() {
    submit("a/first");
    freeBytes = 100_000_000;
    embedded.advance(Duration.ofSeconds(1));
    embedded.settle();

    assertThat(refusalOf(submitting("a/second", 0)))
        .hasMessageContaining("disk is nearly full (100 MB");
    assertThat(finish("a/first").status().state()).isEqualTo(JobState.DONE);

    freeBytes = 1_000_000_000;
    embedded.advance(Duration.ofSeconds(1));
    embedded.settle();
    assertThat(submit("a/second").status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void theLimitOnUnfinishedJobsCountsRecoveredOnesAndLongIds() {
    submit("a/first");
    embedded.restart(
        Duration.ZERO,
        new ServiceSettings(
            EngineSettings.DEFAULTS, StatsSettings.DEFAULTS, sharedPool(1), 2, Access.OPEN));

    assertThat(refusalOf(submitting("a/" + "x".repeat(100), 0)).kind())
        .isEqualTo(Refusal.Kind.SERVICE_FULL);
    submit("a/second");
    assertThat(refusalOf(submitting("a/third", 0)))
        .hasMessageContaining("maximum of 2 unfinished jobs");
    finish("a/first");
    assertThat(submit("a/third").status().state()).isEqualTo(JobState.PENDING);
  }
}
