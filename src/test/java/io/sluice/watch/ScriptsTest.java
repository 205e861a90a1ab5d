package io.sluice.watch;

import static io.sluice.watch.Rig.PROD;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.StandIn;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptsTest {
  private final Rig rig = new Rig();
  private final StandIn google = rig.google;
  private FakeJob script;

  @BeforeEach
  void startAScript() {
    rig.watch("projects: [alpha]");
    script = google.submit("alpha").statement("SCRIPT").start();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 200})
  void aStatementThatOutlivesItsScriptIsFollowedToItsEnd(int seconds) {
    FakeJob statement = startStatement();
    rig.run(90);
    script.fail("stopped", "");
    untilTheNextPollIsOver();
    rig.run(seconds);
    assertThat(rig.sum("running_jobs")).isEqualTo(1);
    statement.fail("stopped", "");
    rig.run(200);

    assertCounted(1);
    assertThat(rig.sum("jobs_finished_total", "outcome=cancelled")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 300})
  void aStatementThatIsListedOnlyAfterItsScriptEndedIsCounted(int scriptSeconds) {
    startStatement().finish();
    rig.run(scriptSeconds);
    FakeJob late = startStatement().finish().hidden(true);
    script.finish();
    untilTheNextPollIsOver();
    rig.run(5);
    late.hidden(false);
    rig.run(200);

    assertCounted(2);
  }

  @Test
  void theStatementsOfAFinishedScriptAreListedOnceIfAllShow() {
    startStatement().finish();
    script.finish();
    rig.run(200);

    assertThat(listingsOfStatements()).isEqualTo(1);
  }

  @Test
  void aStatementThatNeverShowsIsLookedForForAMinute() {
    startStatement().finish().hidden(true);
    script.finish();
    rig.run(600);

    assertThat(listingsOfStatements()).isBetween(12L, 14L);
  }

  @Test
  void aScriptThatIsFirstListedWithoutItsTypeIsNotCountedBesideItsStatement() {
    script.statement(null);
    rig.run(40);
    startStatement().finish();
    script.statement("SCRIPT").finish();
    rig.run(200);

    assertCounted(1);
    assertThat(rig.sum("running_job_seconds_total")).isZero();
  }

  @Test
  void aJobThatIsNeverListedWithItsTypeIsCountedInFullWhenItEnds() {
    FakeJob job = google.submit("alpha").statement(null).in(PROD).start();
    rig.run(40);
    assertThat(rig.sum("running_jobs")).isEqualTo(1);
    job.finish();
    rig.run(6);

    assertCounted(1);
    assertThat(rig.sum("running_job_seconds_total")).isEqualTo(40);
  }

  private FakeJob startStatement() {
    return google.submit("alpha").childOf(script).in(PROD).start();
  }

  private void untilTheNextPollIsOver() {
    int before = rig.polls("alpha").size();
    for (int second = 0; second < 31 && rig.polls("alpha").size() == before; second++) {
      rig.run(1);
    }
    rig.run(1);
  }

  private long listingsOfStatements() {
    return rig.sent.stream()
        .filter(call -> call.asked().query().containsKey("parentJobId"))
        .count();
  }

  private void assertCounted(int jobs) {
    assertThat(rig.sum("jobs_submitted_total")).as("submitted").isEqualTo(jobs);
    assertThat(rig.sum("jobs_started_total")).as("started").isEqualTo(jobs);
    assertThat(rig.sum("jobs_finished_total")).as("finished").isEqualTo(jobs);
    assertThat(rig.sum("running_jobs")).isZero();
  }
}
