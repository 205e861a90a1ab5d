package io.sluice.failover;

import static io.sluice.failover.Deployment.awaitRole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceJar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Harms a deployment under load, and compares what clients were told with what it then holds. */
class FailoverIT {
  private static final String LEASES = "/api/v1/projects/alpha/leases";

  @TempDir Path home;
  private Deployment deployment;

  private interface Fault {
    void strike() throws Exception;
  }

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
  void theLeaderIsKilled() throws Exception {
    SluiceJar first = deployment.start("first");
    SluiceJar second = deployment.start("second");

    rideOut(second, () -> first.child().kill());

    awaitRole(second, true);
  }

  @Test
  void theLeaderIsFrozenAndOnWakingAcknowledgesNothingOfItsOwn() throws Exception {
    SluiceJar first = deployment.start("first");
    SluiceJar second = deployment.start("second");

    rideOut(
        second,
        () -> {
          first.api().post(LEASES, "{'jobId': 'stale', 'ttlMs': 600000}").ok();
          first.child().signal("STOP");
          awaitRole(second, true);
          second.api().post(LEASES + "/stale/finish", "").ok();
          var renewal = first.api().send("POST", LEASES + "/stale/renew", "");
          first.child().signal("CONT");

          assertThat(renewal.join())
              .satisfiesAnyOf(
                  refused -> assertThat(refused.status()).isEqualTo(503),
                  passedOn -> assertThat(passedOn.ok().path("state").asString()).isEqualTo("DONE"));
          awaitRole(first, false);
        });

    second.child().kill();
    awaitRole(first, true);
  }

  @Test
  void theLeaderIsCutOffFromPostgres() throws Exception {
    try (Cable cable = new Cable(deployment.postgres.port())) {
      String url = "jdbc:postgresql://127.0.0.1:" + cable.port() + "/" + deployment.database;
      SluiceJar first = deployment.start("first", url, "");
      SluiceJar second = deployment.start("second");

      rideOut(
          second,
          () -> {
            cable.cut();
            assertThat(first.api().get("/api/v1/pools").status()).isEqualTo(503);
            awaitRole(second, true);
            assertThat(first.api().get("/readyz").status()).isEqualTo(503);
            cable.mend();
            awaitRole(first, false);
          });
    }
  }

  @Test
  void postgresRestartsAndThenCrashes() throws Exception {
    SluiceJar first = deployment.start("first");
    SluiceJar second = deployment.start("second");

    rideOut(
        second,
        () -> {
          deployment.postgres.stop();
          for (SluiceJar instance : List.of(first, second)) {
            await()
                .atMost(Child.PATIENCE)
                .until(() -> instance.api().get("/readyz").status() == 503);
            assertThat(instance.api().get("/healthz").status()).isEqualTo(200);
            assertThat(Deployment.scrape(instance).value("sluice_leader")).isZero();
          }
          deployment.postgres.startAgain();
        },
        () -> {
          deployment.postgres.crash();
          deployment.postgres.startAgain();
        });
  }

  @Test
  void theLeaderIsReplacedInAnUpgrade() throws Exception {
    SluiceJar first = deployment.start("first");
    SluiceJar second = deployment.start("second");

    rideOut(
        second,
        () -> {
          assertThat(first.child().terminate()).isZero();
          awaitRole(second, true);
          awaitRole(deployment.start("first"), false);
        });
  }

  /** All the while, a {@code sluice run} that knows only the survivor holds one of the places. */
  private void rideOut(SluiceJar survivor, Fault... faults) throws Exception {
    String script = "echo started; until [ -e go ]; do sleep 0.1; done";
    ProcessBuilder command =
        SluiceJar.command(
            "run",
            "--server=" + survivor.url(),
            "--project=alpha",
            "--job-id=run",
            "--ttl=30s",
            "--",
            "sh",
            "-c",
            script);
    try (Child run = Child.start(command.directory(home.toFile()))) {
      run.awaitOutput(Pattern.compile("started"));
      try (Holders holders = new Holders(deployment::addresses)) {
        holders.awaitMore(100);
        for (Fault fault : faults) {
          fault.strike();
          holders.awaitMore(100);
        }
        Map<String, JsonNode> told = holders.stop();
        Files.createFile(home.resolve("go"));

        assertThat(run.awaitExit()).as(run.output()).isZero();
        assertThat(run.output()).containsOnlyOnce("started");
        assertThat(survivor.api().get(LEASES + "/run").ok().has("error")).isFalse();
        assertThat(holders.mostAtOnce()).isEqualTo(Deployment.TARGET - 1);
        told.forEach((lease, last) -> assertThat(survivor.api().get(lease).ok()).isEqualTo(last));
        assertThat(jobsInTheViews(survivor))
            .containsExactlyInAnyOrderElementsOf(
                told.values().stream().map(job -> job.get("jobId").asString()).toList());
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(deployment.logs(), e);
    }
    assertThat(deployment.logs()).doesNotContain(Postgres.PASSWORD, " ERROR ");
  }

  private static List<String> jobsInTheViews(SluiceJar instance) {
    String query =
        "SELECT job_id FROM `region-us`.INFORMATION_SCHEMA.JOBS_BY_ORGANIZATION"
            + " WHERE state = \\\"DONE\\\" AND project_id != \\\"alpha\\\"";
    Api.Answer answer =
        await()
            .atMost(Child.PATIENCE)
            .until(
                () ->
                    instance
                        .api()
                        .post(
                            "/bigquery/v2/projects/alpha/queries",
                            "{'useLegacySql': false, 'query': '" + query + "'}"),
                loaded -> loaded.status() != 503);
    return answer.ok().path("rows").findValuesAsString("v");
  }
}
