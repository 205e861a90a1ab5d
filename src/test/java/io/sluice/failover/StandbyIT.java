package io.sluice.failover;

import static io.sluice.failover.Deployment.awaitRole;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What a standby does, and what is left after it has taken over. */
class StandbyIT {
  private static final String PROJECT = "/bigquery/v2/projects/alpha";

  @TempDir Path home;
  private Deployment deployment;

  @BeforeEach
  void startPostgres() {
    deployment = new Deployment(home);
  }

  @AfterEach
  void stop() {
    if (deployment != null) {
      deployment.close();
    }
  }

  @Test
  void itExportsNoQueuesAndALostResultIsAnErrorThatSaysSo() {
    SluiceJar leader = deployment.start("first");
    SluiceJar standby = deployment.start("second");
    JsonNode ran =
        standby
            .api()
            .post(PROJECT + "/queries", "{'useLegacySql': false, 'query': 'SELECT 42'}")
            .ok();
    String job = ran.at("/jobReference/jobId").asString();

    assertThat(ran.at("/rows/0/f/0/v").asString()).isEqualTo("42");
    assertThat(Deployment.scrape(leader).value("sluice_leader")).isOne();
    assertThat(Deployment.scrape(leader).sum("sluice_jobs_submitted_total")).isOne();
    assertThat(Deployment.scrape(standby).value("sluice_leader")).isZero();
    assertThat(Deployment.scrape(standby).types().keySet())
        .filteredOn(family -> family.startsWith("sluice_"))
        .containsExactlyInAnyOrder("sluice_leader", "sluice_start_timestamp_seconds");
    double startedAt = Deployment.scrape(standby).value("sluice_start_timestamp_seconds");

    leader.child().kill();
    awaitRole(standby, true);

    assertThat(Deployment.scrape(standby).value("sluice_start_timestamp_seconds"))
        .isEqualTo(startedAt);
    assertThat(standby.api().get(PROJECT + "/jobs/" + job).ok().at("/status/state").asString())
        .isEqualTo("DONE");
    Api.Answer result = standby.api().get(PROJECT + "/queries/" + job);
    assertThat(result.status()).isEqualTo(404);
    assertThat(result.body()).contains("Run the query again");
  }

  @Test
  void aMistakeInTheStoreStopsTheStartWithItsCauseAndNoPassword() {
    String url = deployment.postgres.url(deployment.database);

    assertThat(refusal(url + "?password=wr0ng"))
        .contains("password authentication failed")
        .doesNotContain("wr0ng");
    assertThat(refusal(url + "_misspelt")).contains("_misspelt\" does not exist");
    deployment.postgres.execute(deployment.database, "CREATE USER reader PASSWORD 'r3ader'");
    assertThat(refusal(url + "?user=reader&password=r3ader")).contains("permission denied");
    deployment.postgres.stop();
    assertThat(refusal(url)).contains("refused");
  }

  private String refusal(String url) {
    try (Child refused = Child.start(deployment.command("refused", url, ""))) {
      assertThat(refused.awaitExit()).isOne();
      assertThat(refused.output())
          .startsWith("sluice: Cannot open the store jdbc:postgresql://127.0.0.1:")
          .doesNotContain(Postgres.PASSWORD)
          .hasLineCount(1);
      return refused.output();
    }
  }
}
