package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Command;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobView;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.Refusal;
import io.sluice.model.WaitReason;
import io.sluice.testing.Fixtures;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LongPollTest extends ServiceFixture {
  @BeforeEach
  void takeTheOnlyPlaceForADay() {
    JobRequest holder =
        new JobRequest(
            key("a/holder"), Location.US, JobKind.LEASE, Priority.INTERACTIVE, 86_400_000, 0, null);
    service().submit(ME, new Command.Submit(holder, JobDetails.NONE), 0).join();
  }

  @Test
  void aPollIsAnsweredWhenItsJobStarts() {
    CompletableFuture<JobView> poll = submitting("b/j", 60_000);
    embedded.advance(ofSeconds(59));
    assertThat(poll).isNotDone();

    finish("a/holder");

    assertThat(poll.join().status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void everyPollOfAJobIsAnsweredWhenItIsCancelled() {
    submit("b/j");
    var first = service().renew(ME, key("b/j"), 10_000);
    var second = service().renew(ME, key("b/j"), 20_000);

    service().cancel(ME, key("b/j")).join();

    assertThat(first.join().status().error().reason()).isEqualTo("stopped");
    assertThat(second.join()).isEqualTo(first.join());
  }

  @Test
  void aPollThatRunsOutSaysWhereTheJobStands() {
    submit("b/first");
    CompletableFuture<JobView> poll = submitting("b/second", 5_000);

    embedded.advance(ofSeconds(5));

    assertThat(poll.join().standing()).isEqualTo(new JobView.Waiting(2, WaitReason.TARGET));
  }

  @Test
  void silenceCountsFromTheEndOfTheLastPoll() {
    submit("b/j");
    embedded.advance(ofSeconds(59));
    var brief = service().renew(ME, key("b/j"), 1_000);
    var lasting = service().renew(ME, key("b/j"), 120_000);
    embedded.advance(ofSeconds(1));
    assertThat(brief).isDone();

    embedded.advance(ofSeconds(119));
    assertThat(lasting.join().status().state()).isEqualTo(JobState.PENDING);
    embedded.advance(ofMillis(59_999));
    assertThat(fate("b/j")).isEqualTo("PENDING");
    embedded.advance(ofMillis(1));
    assertThat(fate("b/j")).isEqualTo("LEASE_EXPIRED");
  }

  @Test
  void silenceCountsFromWhenAPollingClientVanishes() {
    CompletableFuture<JobView> poll = submitting("b/j", 60_000);
    embedded.advance(ofSeconds(10));

    poll.cancel(false);

    embedded.advance(ofMillis(59_999));
    assertThat(fate("b/j")).isEqualTo("PENDING");
    embedded.advance(ofMillis(1));
    assertThat(fate("b/j")).isEqualTo("LEASE_EXPIRED");
  }

  @Test
  void aHolderThatWasWokenAndThenFallsSilentLosesItsPlace() {
    CompletableFuture<JobView> poll = submitting("b/j", 60_000);
    embedded.advance(ofSeconds(30));
    finish("a/holder");
    poll.join();

    embedded.advance(ofMillis(59_999));
    assertThat(fate("b/j")).isEqualTo("RUNNING");
    embedded.advance(ofMillis(1));
    assertThat(fate("b/j")).isEqualTo("LEASE_EXPIRED");
  }

  @Test
  void readingIsNotRenewing() {
    submit("b/j");
    embedded.advance(ofSeconds(59));
    assertThat(fate("b/j")).isEqualTo("PENDING");

    embedded.advance(ofSeconds(1));

    assertThat(fate("b/j")).isEqualTo("LEASE_EXPIRED");
  }

  @Test
  void stoppingAnswersOpenPollsAndRefusesNewRequests() {
    CompletableFuture<JobView> poll = submitting("b/j", 60_000);
    embedded.settle();

    service().close();

    assertThat(poll.join().status().state()).isEqualTo(JobState.PENDING);
    assertThat(service().isReady()).isFalse();
    assertThat(service().stopped()).isCompleted();
    assertThat(Fixtures.refusalOf(submitting("b/k", 0)).kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
  }
}
