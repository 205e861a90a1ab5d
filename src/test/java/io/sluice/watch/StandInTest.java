package io.sluice.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.watch.standin.Asked;
import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.GoogleDescriptions;
import io.sluice.watch.standin.StandIn;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.ObjectMapper;

/** The other tests are worth only as much as the stand-in is like BigQuery. */
class StandInTest {
  private final GoogleDescriptions descriptions = new GoogleDescriptions();

  @Test
  void everyRequestAndAnswerIsAsGoogleDescribesIt() throws IOException {
    try (Rig rig = new Rig()) {
      StandIn google = rig.google;
      google.admin.reserve("prod", 2, "organizations/1");
      google.admin.listProjects("alpha");
      google.admin.setInteractiveTimeout("alpha", 1_000);
      google.emptyPages = true;
      google.pageSize = 2;
      google.submit("alpha").load();
      google.submit("alpha").continuous().batch();
      FakeJob script = google.submit("alpha").statement("SCRIPT").start();
      google.submit("alpha").childOf(script).in(Rig.PROD).start();
      FakeJob old = google.submit("alpha", rig.now - 600_000);
      rig.watch("discover: true, read_timeouts: true, billing_project: payer");
      old.fail("timeout", "Timed out");
      google.unreachable = Set.of("EU");
      rig.run(10);
      google.redacting = true;
      rig.run(10);

      Set<String> methods = new TreeSet<>();
      for (Rig.Sent call : rig.sent) {
        methods.add(descriptions.check(call.asked(), call.said().body()));
      }
      assertThat(methods)
          .containsExactly(
              "bigquery.jobs.list",
              "bigquery.jobs.query",
              "bigquery.projects.list",
              "bigqueryreservation.projects.locations.reservations.assignments.list",
              "bigqueryreservation.projects.locations.reservations.list",
              "bigqueryreservation.projects.locations.searchAllAssignments");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "stateFilter=queued | {}",
        "minEndTime=1 | {}",
        "fields=jobs/statistics/reservationId | {}",
        "allUsers=true | {\"jobs\": [{\"statistics\": {\"creationTime\": 1}}]}",
        "allUsers=true | {\"jobs\": [{\"priority\": \"BATCH\"}]}"
      })
  void whatGoogleDoesNotDescribeIsNoticed(String query, String answer) {
    Asked asked = Asked.of("/bigquery/v2/projects/alpha/jobs?" + query, null);
    assertThatThrownBy(() -> descriptions.check(asked, new ObjectMapper().readTree(answer)))
        .isInstanceOf(AssertionError.class);
  }
}
