package io.sluice.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.Said;
import io.sluice.watch.standin.StandIn;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulingTest {
  private final Rig rig = new Rig();
  private final StandIn google = rig.google;

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void anIdleProjectTakesTwoCallsAMinuteAndABusyOneTwentyFour() {
    google.submit("busy", rig.now - 600_000).start();
    rig.watch("projects: [busy, idle]");
    rig.run(30);
    rig.sent.clear();
    rig.run(600);

    assertThat(calls("idle")).as("and one more every five minutes").isEqualTo(22);
    assertThat(calls("busy")).isBetween(236L, 240L);
  }

  @Test
  void aScrapeMakesNoCall() {
    rig.watch("projects: [alpha]");
    int before = rig.sent.size();
    rig.now += 60_000;
    rig.scrape();
    assertThat(rig.sent).hasSize(before);
  }

  @Test
  void onATightBudgetBusyProjectsGoFirstAndIdleOnesStillGetTheirTurn() {
    google.submit("busy").start();
    rig.watch("max_rps: 5, projects: " + names(200, "busy"));
    rig.run(90);
    rig.sent.clear();
    rig.run(180);

    assertThat(mostInASecond()).isEqualTo(5);
    assertThat(longestGap("busy")).isLessThan(5_500);
    assertThat(longestGap("p7")).isLessThan(75_000);
  }

  @Test
  void busyProjectsThatWantTheWholeBudgetLeaveIdleOnesTheirTurn() {
    List<String> projects = names(100, "idle");
    projects.subList(0, 100).forEach(project -> google.submit(project).start());
    rig.watch("max_rps: 5, projects: " + projects);
    rig.sent.clear();
    rig.run(180);

    assertThat(longestGap("idle")).isLessThan(35_000);
  }

  @Test
  void onAShortBudgetASlowProjectIsPolledAsEvenlyAsTheOthers() {
    List<String> projects = names(70, "slow");
    projects.forEach(project -> google.submit(project, rig.now - 600_000).start());
    rig.latencyMs = asked -> asked.project().equals("slow") ? 4_000L : 100L;
    rig.watch("max_rps: 20, projects: " + projects);
    rig.sent.clear();
    rig.run(120);

    assertThat(longestGap("slow")).as("142 calls take 7.1 s").isLessThan(7_600);
  }

  @Test
  void projectsThatHangHoldUpNoOther() {
    google.submit("busy").start();
    rig.latencyMs = asked -> asked.project().equals("busy") ? 100L : 29_000L;
    rig.watch("projects: " + names(60, "busy"));
    rig.run(120);

    assertThat(longestGap("busy")).isLessThan(5_500);
  }

  @Test
  void aBacklogIsListedInSlicesSideBySide() {
    IntStream.range(0, 10_000).forEach(i -> google.submit("big", rig.now - i * 1_000L).batch());
    rig.latencyMs = asked -> 2_000L;
    rig.watch("projects: [big]");
    rig.run(10);

    assertThat(rig.sum("pending_jobs")).isEqualTo(10_000);
    List<Long> polls = rig.polls("big");
    assertThat(polls.get(2) - polls.get(1)).isLessThan(5_500);
  }

  @Test
  void amongThreeHundredProjectsAndTwoHundredScriptsABacklogIsNeverTenSecondsBehind() {
    long hourAgo = rig.now - 3_600_000;
    for (int i = 0; i < 200; i++) {
      FakeJob script = google.submit("p" + i % 20, hourAgo).statement("SCRIPT").start();
      google.submit("p" + i % 20).childOf(script).start();
    }
    List<FakeJob> backlog =
        IntStream.range(0, 20_000)
            .mapToObj(i -> google.submit("big", hourAgo + i * 100L).batch())
            .toList();
    rig.latencyMs = asked -> asked.project().equals("big") ? 1_100L : 200L;
    rig.watch("projects: " + names(299, "big"));

    for (int second = 0; second < 60; second++) {
      backlog.get(second).start();
      rig.run(1);
      int shown =
          rig.watcher.pools().stream()
              .mapToInt(pool -> pool.status().load().batch().running())
              .sum();
      assertThat(second + 1 - shown).as("seconds behind").isLessThan(10);
    }
    assertThat(google.overLimit()).isZero();
  }

  @Test
  void theRateFallsWhileGoogleRefusesAndThenRecovers() {
    List<String> projects = names(300, "busy");
    projects.forEach(project -> google.submit(project).start());
    rig.watch("projects: " + projects);
    google.fault = asked -> Said.TOO_MANY;
    rig.run(10);
    rig.sent.clear();
    rig.run(10);
    assertThat(mostInASecond()).isLessThanOrEqualTo(7);

    google.fault = asked -> null;
    rig.run(90);
    assertThat(mostInASecond()).isEqualTo(50);
  }

  private static List<String> names(int count, String more) {
    return Stream.concat(IntStream.range(0, count).mapToObj(i -> "p" + i), Stream.of(more))
        .toList();
  }

  private long calls(String project) {
    return rig.sent.stream().filter(call -> call.asked().project().equals(project)).count();
  }

  private long longestGap(String project) {
    List<Long> polls = rig.polls(project);
    return IntStream.range(1, polls.size())
        .mapToLong(i -> polls.get(i) - polls.get(i - 1))
        .max()
        .orElseThrow();
  }

  private int mostInASecond() {
    int most = 0;
    int first = 0;
    for (int last = 0; last < rig.sent.size(); last++) {
      while (rig.sent.get(last).at() - rig.sent.get(first).at() >= 1_000) {
        first++;
      }
      most = Math.max(most, last - first + 1);
    }
    return most;
  }
}
