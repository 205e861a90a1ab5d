package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.ManualTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The wall clock is set forward or back while the service runs. */
class ClockTest extends ServiceFixture {
  private static final Duration YEAR = ofDays(365);

  @ParameterizedTest
  @ValueSource(strings = {"PT1H", "PT-1H", "P365D", "P-365D"})
  void aLeaseEndsAfterItsTimeToLiveOfRealSilence(Duration step) {
    submit("a/running");
    submit("a/waiting");
    embedded.advance(ofSeconds(20));
    setClock(step);
    embedded.advance(ofSeconds(20));
    service().renew(ME, key("a/waiting"), 0).join();

    embedded.advance(ofMillis(19_999));
    assertThat(fate("a/running")).isEqualTo("RUNNING");
    embedded.advance(ofMillis(1));
    assertThat(fate("a/running")).isEqualTo("LEASE_EXPIRED");
    embedded.advance(ofMillis(39_999));
    assertThat(fate("a/waiting")).isEqualTo("RUNNING");
    embedded.advance(ofMillis(1));
    assertThat(fate("a/waiting")).isEqualTo("LEASE_EXPIRED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT1H", "PT-1H", "P365D"})
  void aPollLastsAsLongAsItAskedTo(Duration step) {
    submit("a/running");
    var before = submitting("a/waiting", 30_000);
    setClock(step);
    var after = service().awaitEnd(ME, key("a/running"), 30_000);

    embedded.advance(ofMillis(29_999));
    assertThat(List.of(before, after)).noneMatch(CompletableFuture::isDone);
    embedded.advance(ofMillis(1));
    assertThat(List.of(before, after)).allMatch(CompletableFuture::isDone);
  }

  @Test
  void aQueueDeadlineIsATimeOfDayAndPassesWithAStep() {
    submit("a/running");
    var poll = submitting("a/waiting", 30_000);

    setClock(ofHours(7));

    assertThat(poll).isDone();
    assertThat(fate("a/waiting")).isEqualTo("QUEUE_TIMEOUT");
    assertThat(fate("a/running")).isEqualTo("RUNNING");
  }

  @Test
  void aYearsJumpThatIsCorrectedLeavesNoTrace() {
    submit("a/old");
    finish("a/old");
    setClock(YEAR);
    embedded.advance(ofDays(3));
    long during = submit("a/during").status().job().createdAt();

    setClock(YEAR.negated());
    restart();

    assertThat(during).isEqualTo(ManualTime.START + ofDays(3).toMillis());
    assertThat(submit("a/after").status().job().createdAt()).isEqualTo(during);
    assertThat(fate("a/old")).isEqualTo("SUCCEEDED");
  }

  @Test
  void aLargeStepIsFollowedOnceItHasStoodForAHundredthOfItsSize() {
    setClock(ofDays(100));
    embedded.advance(ofHours(23));
    setClock(ofDays(-100));
    setClock(ofDays(100));
    embedded.advance(ofDays(1).minusMillis(1));
    long doubted = submit("a/1").status().job().createdAt();
    embedded.advance(ofMillis(1));

    assertThat(doubted).isEqualTo(ManualTime.START + ofHours(47).toMillis() - 1);
    assertThat(submit("a/2").status().job().createdAt()).isEqualTo(embedded.time.wallMillis());
    assertThat(fate("a/1")).isEqualTo("RUNNING");
  }

  @Test
  void theTimeThatRecoveryTakesIsNotSilence() {
    submit("a/running");
    beforeStoreCall =
        method -> embedded.time.advance(ofSeconds(method.equals("forEachUnfinished") ? 90 : 0));
    restart();

    embedded.advance(ofMillis(59_999));
    assertThat(fate("a/running")).isEqualTo("RUNNING");
    embedded.advance(ofMillis(1));
    assertThat(fate("a/running")).isEqualTo("LEASE_EXPIRED");
  }

  private void setClock(Duration by) {
    embedded.settle();
    embedded.time.stepWallClock(by);
    embedded.settle();
  }
}
