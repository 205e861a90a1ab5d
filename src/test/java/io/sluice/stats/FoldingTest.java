package io.sluice.stats;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.JobKey;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.Refusal;
import io.sluice.testing.Exposition;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FoldingTest {
  private static final String INTERACTIVE = "priority=interactive";

  /** One name of each kind. A pool runs one job, and a queue is crowded from its third. */
  private final ObservedEngine queues =
      new ObservedEngine(ObservedEngine.settings(1, 20), new StatsSettings(1, 1));

  @Test
  void pastTheCapCountsAddUpTheWorstStandsAndLimitsAreLeftOut() {
    queues.submit("a");
    queues.submit("b", 2);
    queues.pass(ofSeconds(5));
    queues.submit("c", 3);
    queues.pass(ofSeconds(1));

    Exposition scrape = queues.scrape();
    assertThat(pools()).containsExactly("_other", "a");
    assertThat(projects()).containsExactly("_other", "a");
    assertThat(scrape.value("sluice_folded_projects", "region=US")).isEqualTo(2);
    assertThat(scrape.value("sluice_pending_jobs", "pool=_other", INTERACTIVE)).isEqualTo(3);
    assertThat(scrape.value("sluice_jobs_submitted_total", "pool=_other", INTERACTIVE))
        .isEqualTo(5);
    assertThat(scrape.value("sluice_oldest_pending_age_seconds", "pool=_other", INTERACTIVE))
        .isEqualTo(6);
    assertThat(scrape.value("sluice_queueing_seconds_total", "pool=_other", "cause=threshold"))
        .isEqualTo(6);
    assertThat(scrape.value("sluice_project_running_jobs", "project=_other", INTERACTIVE))
        .isEqualTo(2);
    assertThat(scrape.value("sluice_project_queue_fill_ratio", "project=_other", INTERACTIVE))
        .isEqualTo(0.1);
    assertThat(scrape.labelValues("sluice_concurrency_limit", "pool")).containsExactly("a");
    assertThat(scrape.labelValues("sluice_capacity_slots", "pool")).containsExactly("a");
    assertThat(scrape.labelValues("sluice_project_queue_limit", "project")).containsExactly("a");
  }

  @Test
  void reservationsAreNeverFoldedAndShowTheirFoldedProjectsTogether() {
    for (String name : List.of("one", "two", "three")) {
      queues.reserve(name, 100, 0, name + "-a", name + "-b");
      queues.submit(name + "-a");
    }
    queues.submit("one-b");
    List<JobKey> others = queues.submit("two-b", 2);
    assertThat(pools()).containsExactly("admin:US.one", "admin:US.three", "admin:US.two");
    assertThat(
            queues
                .scrape()
                .sum("sluice_project_running_jobs", "pool=admin:US.two", "project=_other"))
        .isEqualTo(3);

    others.forEach(queues::finish);
    assertThat(
            queues
                .scrape()
                .sum("sluice_project_running_jobs", "pool=admin:US.two", "project=_other"))
        .isEqualTo(1);
  }

  @Test
  void aQueueOverATenthFullGetsItsNameAndLeavesItsPastUnderOther() {
    queues.submit("a");
    queues.submit("b", 3);
    queues.pass(ofSeconds(10));
    assertThat(projects()).doesNotContain("b");

    queues.submit("b");
    assertThat(queues.scrape().value("sluice_project_queue_fill_ratio", "project=b", INTERACTIVE))
        .isEqualTo(0.15);
    queues.submit("b");
    queues.pass(ofSeconds(1));

    Exposition scrape = queues.scrape();
    assertThat(scrape.sum("sluice_jobs_submitted_total", "pool=_other")).isEqualTo(4);
    assertThat(scrape.sum("sluice_jobs_submitted_total", "pool=b")).isEqualTo(1);
    assertThat(scrape.sum("sluice_pending_job_seconds_total", "pool=_other")).isEqualTo(20);
    assertThat(scrape.sum("sluice_pending_job_seconds_total", "pool=b")).isEqualTo(4);
    assertThat(scrape.sum("sluice_queueing_seconds_total", "pool=_other")).isEqualTo(10);
    assertThat(scrape.sum("sluice_queueing_seconds_total", "pool=b")).isEqualTo(1);
    assertThat(scrape.value("sluice_folded_projects")).isZero();
  }

  @Test
  void aQueueThatFillsAndEmptiesBetweenScrapesIsRefusedByName() {
    queues.submit("a");
    queues.submit("b", 22).subList(0, 21).forEach(queues::finish);

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_project_jobs_rejected_total", "project=b", "reason=queue_full"))
        .isEqualTo(1);
    assertThat(scrape.sum("sluice_jobs_rejected_total", "pool=b")).isEqualTo(1);
  }

  @Test
  void aBorrowedNameIsKeptWhileCrowdedAndGoesBackAfterFifteenCalmMinutes() {
    queues.submit("a");
    List<JobKey> jobs = queues.submit("b", 5);
    assertThat(projects()).contains("b");
    queues.submit("b");
    queues.pass(ofMinutes(40));
    assertThat(queues.scrape().sum("sluice_jobs_submitted_total", "pool=b")).isEqualTo(1);

    jobs.forEach(queues::finish);
    queues.pass(ofMinutes(14));
    assertThat(projects()).contains("b");
    queues.pass(ofMinutes(1));
    assertThat(projects()).containsExactly("_other", "a");
    assertThat(queues.scrape().sum("sluice_running_jobs_peak", "pool=_other")).isEqualTo(1);
  }

  @Test
  void aFreedNameGoesToAFoldedProjectAndOtherGoesFifteenMinutesLater() {
    queues.finish(queues.submit("a"));
    queues.submit("b");

    queues.pass(ofMinutes(15));
    assertThat(projects()).containsExactly("_other", "b");
    assertThat(queues.scrape().sum("sluice_running_jobs", "pool=b")).isEqualTo(1);

    queues.pass(ofMinutes(15));
    assertThat(projects()).containsExactly("b");
    assertThat(pools()).containsExactly("b");
  }

  @Test
  void crowdedQueuesHaveABoundOfTheirOwn() {
    for (int i = 0; i < Roster.RESERVE_PROJECT_NAMES + 11; i++) {
      queues.submit("p" + i, 4);
    }

    Snapshot snapshot = queues.snapshot();
    assertThat(snapshot.projects()).hasSize(1 + Roster.RESERVE_PROJECT_NAMES + 1);
    assertThat(snapshot.pools()).hasSize(1 + Roster.RESERVE_POOL_NAMES + 1);
    assertThat(snapshot.regions()).containsExactly(new Snapshot.Region("US", 10));
  }

  @Test
  void inventedRegionsAreFoldedToo() {
    for (int i = 0; i < 300; i++) {
      queues.submit(queues.request("a", new Location("place" + i), Priority.INTERACTIVE, null));
    }

    Exposition scrape = queues.scrape();
    assertThat(scrape.labelValues("sluice_running_jobs", "region"))
        .hasSize(1 + Names.MOST_FOLDED_REGIONS + 1)
        .contains("_other");
    assertThat(scrape.sum("sluice_running_jobs")).isEqualTo(300);
    assertThat(scrape.sum("sluice_folded_projects")).isEqualTo(299);
  }

  @Test
  void aFloodOfIdleProjectsIsForgottenWithoutAScrapeAndItsCountsStay() {
    queues.submit("a");
    queues.submit("busy");
    int flood = Roster.MOST_LINGERING + 500;
    for (int i = 0; i < flood; i++) {
      queues.finish(queues.submit("p" + i));
    }
    queues.pass(ofSeconds(1));

    Exposition scrape = queues.scrape();
    assertThat(scrape.value("sluice_folded_projects")).isEqualTo(Roster.MOST_LINGERING);
    assertThat(scrape.sum("sluice_jobs_finished_total")).isEqualTo(flood);
    assertThat(scrape.sum("sluice_running_jobs")).isEqualTo(2);
  }

  @Test
  void aNegativeCapIsRefusedByName() {
    assertThatThrownBy(() -> new StatsSettings(1, -1))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("max_on_demand_pools -1");
  }

  private Set<String> pools() {
    return queues.scrape().labelValues("sluice_running_jobs", "pool");
  }

  private Set<String> projects() {
    return queues.scrape().labelValues("sluice_project_queue_fill_ratio", "project");
  }
}
