package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.failover.Deployment;
import io.sluice.failover.Holders;
import io.sluice.model.JobKey;
import io.sluice.model.ProjectId;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/**
 * What a leader on PostgreSQL carries, and how long clients go without one when it fails.
 *
 * <p>Arguments: {@code seconds} for each rate (10), {@code rounds} of each fault (3), and the
 * {@code backlog} of the last case (100,000).
 */
public final class FailoverBenchmark {
  private static final int TARGET_SECONDS = 5;
  private static final int BACKLOG_PROJECTS = 1_000;
  // A reservation that starts nothing, in a location of its own.
  private static final String SHUT =
      """
        - {id: "admin:EU.shut", ignore_idle_slots: true, assignees: [organizations/1]}
      """;

  private final Report report = new Report(FailoverBenchmark.class);
  private final Duration length;
  private final int rounds;

  private FailoverBenchmark(Arguments arguments) {
    length = arguments.seconds("seconds", 10);
    rounds = arguments.number("rounds", 3);
  }

  public static void main(String[] given) throws IOException {
    Arguments arguments = new Arguments(given, "seconds", "rounds", "backlog");
    FailoverBenchmark benchmark = new FailoverBenchmark(arguments);
    benchmark.throughput();
    benchmark.takeover("Leader stopped", "TERM", 0);
    benchmark.takeover("Leader killed", "KILL", 0);
    benchmark.takeover("Leader frozen", "STOP", 0);
    int backlog = arguments.number("backlog", 100_000);
    benchmark.takeover(
        String.format(Locale.ROOT, "Leader killed with %,d jobs waiting", backlog),
        "KILL",
        backlog);
  }

  private void throughput() throws IOException {
    try (Postgres postgres = Postgres.start()) {
      String configuration =
          "store: '%s'\n%s"
              .formatted(
                  postgres.urlWithCredentials(postgres.newDatabase()),
                  BenchServer.sharedPool(LeaseLoad.CLIENTS));
      try (BenchServer leader = BenchServer.start(configuration);
          BenchServer standby = BenchServer.start(configuration)) {
        rate("At the leader", leader, LeaseLoad.Ids.GENERATED);
        rate("At the leader", leader, LeaseLoad.Ids.RANDOM);
        rate("Through a standby", standby, LeaseLoad.Ids.GENERATED);
      }
    }
  }

  private void rate(String where, BenchServer server, LeaseLoad.Ids ids) throws IOException {
    try (LeaseLoad load = new LeaseLoad(server.url(), 10, ids)) {
      load.flatOut(LeaseLoad.WARM_UP);
      double rate = load.flatOut(length).jobsPerSecond();
      report.figure(where + ", " + ids, rate, "jobs/s");
      load.atRate(LeaseLoad.SETTLING, rate / 2);
      report.figure(
          "Submit p99 at half that rate",
          load.atRate(length, rate / 2).submissions().millisAt(0.99),
          "ms");
    }
  }

  /** Each round's standby is a fresh process, which has never led. */
  private void takeover(String name, String signal, int backlog) throws IOException {
    double slowest = 0;
    try (Scratch home = Scratch.create();
        Deployment deployment = new Deployment(home.path())) {
      String store = deployment.postgres.url(deployment.database);
      SluiceJar leader = deployment.start("first", store, SHUT);
      PendingJobs.submit(
          leader.url(),
          backlog,
          number -> new JobKey(new ProjectId("waiting" + number % BACKLOG_PROJECTS), "j" + number),
          () -> ",\"location\":\"EU\"");
      try (Holders load = new Holders(deployment::addresses)) {
        for (int round = 0; round < rounds; round++) {
          SluiceJar standby = deployment.start("standby" + round, store, SHUT);
          load.awaitMore(500);
          long struck = System.nanoTime();
          leader.child().signal(signal);
          awaitAdmission(standby);
          slowest = Math.max(slowest, (System.nanoTime() - struck) / 1e9);
          leader.child().kill();
          leader = standby;
        }
        load.stop();
      }
    }
    report.atMost(
        name + ": until the standby admits a job, at worst", slowest, TARGET_SECONDS, "s");
  }

  /** A leader that is told to stop may still answer a request or two, so the role is checked. */
  private static void awaitAdmission(SluiceJar standby) {
    await()
        .atMost(Child.PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .until(() -> standby.child().output().contains("Leading, at"));
    String lease = "{'location': 'asia-east1', 'ttlMs': 1000}";
    assertThat(
            standby
                .api()
                .post("/api/v1/projects/probe/leases", lease)
                .ok()
                .path("state")
                .asString())
        .isEqualTo("RUNNING");
  }
}
