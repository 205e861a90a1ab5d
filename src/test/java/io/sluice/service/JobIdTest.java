package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobState;
import io.sluice.model.JobView;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.TimeoutOption;
import io.sluice.testing.Fixtures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobIdTest extends ServiceFixture {
  @Test
  void anIdIsTakenWhileItsJobRunsAfterItEndsAndAfterARestart() {
    submit("a/j");
    assertThat(refusalOf(submitting("a/j", 0))).hasMessage("Already Exists: Job a:US.j");
    finish("a/j");
    assertThat(refusalOf(submitting("a/j", 0)).kind()).isEqualTo(Refusal.Kind.DUPLICATE);
    restart();
    assertThat(refusalOf(submitting("a/j", 0)).kind()).isEqualTo(Refusal.Kind.DUPLICATE);

    assertThat(submit("another-project/j").status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aGeneratedIdIsTakenToo() {
    JobKey key = service().newJobKey(new ProjectId("a"));
    service().submitNew(ME, Fixtures.lease(key), 0).join();
    service().finish(ME, key, null).join();
    restart();

    assertThat(refusalOf(service().submit(ME, Fixtures.lease(key), 0)).kind())
        .isEqualTo(Refusal.Kind.DUPLICATE);
  }

  @Test
  void anIdIsFreeAgainOnceItsJobIsPastRetention() {
    submit("a/j");
    finish("a/j");

    embedded.advance(Duration.ofDays(30).plusSeconds(1));
    embedded.settle();

    assertThat(refusalOf(service().job(ME, key("a/j"))).kind()).isEqualTo(Refusal.Kind.NOT_FOUND);
    assertThat(submit("a/j").status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void ofManySubmissionsOfOneIdExactlyOneIsAccepted() {
    CompletableFuture<Void> storeAnswers = new CompletableFuture<>();
    beforeStoreCall = method -> holdIf(method.equals("findFinished"), storeAnswers);
    var submissions = Stream.generate(() -> submitting("a/j", 0)).limit(20).toList();
    storeAnswers.complete(null);

    assertThat(submissions.get(0).join().status().state()).isEqualTo(JobState.RUNNING);
    assertThat(submissions.subList(1, 20))
        .allSatisfy(each -> assertThat(refusalOf(each).kind()).isEqualTo(Refusal.Kind.DUPLICATE));
  }

  @Test
  void aJobWhoseEndIsNotYetCommittedStillHoldsItsId() {
    submit("a/j");
    CompletableFuture<Void> committing = new CompletableFuture<>();
    CompletableFuture<Void> mayCommit = new CompletableFuture<>();
    beforeStoreCall =
        method -> holdIf(method.equals("commit") && committing.complete(null), mayCommit);
    var finishing = service().finish(ME, key("a/j"), null);
    committing.join();

    var again = submitting("a/j", 0);
    CompletableFuture<Void> decided = new CompletableFuture<>();
    var _ = service().catalog(ME, catalog -> decided.complete(null));
    decided.join();
    mayCommit.complete(null);

    assertThat(finishing.join().status().state()).isEqualTo(JobState.DONE);
    assertThat(refusalOf(again).kind()).isEqualTo(Refusal.Kind.DUPLICATE);
  }

  @Test
  void aRefusedJobLeavesItsIdFreeAndADuplicateIsToldBeforeAnyLimit() {
    submit("a/running");
    TimeoutOption option = new TimeoutOption(new ProjectId("a"), Location.US, Priority.INTERACTIVE);
    administer(new Command.SetQueueTimeout(option, QueueTimeout.NO_QUEUEING));

    assertThat(refusalOf(submitting("a/j", 0))).hasMessageStartingWith("ADMISSION_DENIED");
    assertThat(refusalOf(submitting("a/running", 0)).kind()).isEqualTo(Refusal.Kind.DUPLICATE);
    finish("a/running");

    assertThat(submit("a/j").status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void finishingOrCancellingAFinishedJobChangesNothing() {
    submit("a/j");
    JobView finished = service().finish(ME, key("a/j"), JobError.reported("boom")).join();
    embedded.advance(Duration.ofSeconds(5));

    assertThat(finish("a/j")).isEqualTo(finished);
    assertThat(service().cancel(ME, key("a/j")).join()).isEqualTo(finished);
    assertThat(service().renew(ME, key("a/j"), 60_000).join()).isEqualTo(finished);
  }

  private static void holdIf(boolean condition, CompletableFuture<Void> until) {
    if (condition) {
      until.join();
    }
  }
}
