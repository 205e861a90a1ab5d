package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.JobKey;
import io.sluice.testing.Child;
import io.sluice.testing.Fixtures;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * A million pending jobs in 10,000 projects, in a heap of 512 MB: what they take of it, how soon
 * the service is back after a crash, and how long others wait while all the deadlines fall at once.
 * The jobs come over HTTP, with a label and an id of 36 characters.
 *
 * <p>Arguments: {@code jobs} (1000000), and {@code deadline}, the seconds after which they time out
 * (100), by when the restart must be over.
 */
public final class BacklogBenchmark {
  private static final int PROJECTS = 10_000;
  private static final int PROBES_PER_SECOND = 200;
  private static final int ROOM_FOR_PROBES = LeaseLoad.CLIENTS;
  private static final String CONFIGURATION =
      """
      reservations:
        - {id: "admin:US.closed", slot_capacity: 0, ignore_idle_slots: true, assignees: [organizations/1]}
        - {id: "admin:US.open", slot_capacity: 10000, assignees: [projects/p0]}
      """;

  private BacklogBenchmark() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args, "jobs", "deadline");
    int jobs = arguments.number("jobs", 1_000_000);
    Report report = new Report(BacklogBenchmark.class);
    try (BenchServer server = BenchServer.start(CONFIGURATION, "-Xmx512m")) {
      long began = System.currentTimeMillis();
      long deadline = began + arguments.seconds("deadline", 100).toMillis();
      PendingJobs.submit(
          server.url(),
          jobs,
          BacklogBenchmark::key,
          () -> ",\"jobTimeoutMs\":" + millisUntil(deadline));
      report.figure("Submitted in", (System.currentTimeMillis() - began) / 1e3, "s");
      report.atLeast("Pending", server.pendingJobs(), 1_000_000, "jobs");
      report.atMost("Heap in use", server.liveHeapMegabytes(), 512, "MB");
      report.atMost("Ready after SIGKILL", server.crashAndRestart().toMillis() / 1e3, 10, "s");
      assertThat(server.pendingJobs()).isEqualTo(jobs);
      report.atMost("Heap in use after that", server.liveHeapMegabytes(), 512, "MB");
      probeThroughExpiry(server, deadline, report);
    }
  }

  private static void probeThroughExpiry(BenchServer server, long deadline, Report report)
      throws IOException {
    // The service is full, and would refuse the probes.
    for (int job = 0; job < ROOM_FOR_PROBES; job++) {
      JobKey key = key(job);
      String lease = Sockets.leasesOf(key.project().id()) + "/" + key.id();
      server.jar().api().post(lease + "/cancel", "").ok();
    }
    try (LeaseLoad probes = new LeaseLoad(server.url(), 1, LeaseLoad.Ids.GENERATED)) {
      probes.atRate(Duration.ofMillis(millisUntil(deadline - 1_000)), PROBES_PER_SECOND);
      // Beside the probes, so that they never pause.
      CompletableFuture<Long> emptyAt =
          CompletableFuture.supplyAsync(
              () -> {
                await()
                    .atMost(Child.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> server.pendingJobs() == 0);
                return System.currentTimeMillis();
              },
              Thread::startVirtualThread);
      Timings delays = new Timings();
      while (!emptyAt.isDone()) {
        delays.addAll(probes.atRate(Duration.ofSeconds(1), PROBES_PER_SECOND).submissions());
      }
      report.figure("All have timed out within", (emptyAt.join() - deadline) / 1e3, "s");
      report.figure("Another project's median submission meanwhile", delays.medianMillis(), "ms");
      report.atMost("Its slowest", delays.worstMillis(), 250, "ms");
    }
  }

  private static JobKey key(int job) {
    return Fixtures.key(
        "project-" + job % PROJECTS + "/" + new UUID(job * 0x9E3779B97F4A7C15L, job));
  }

  private static long millisUntil(long time) {
    long millis = time - System.currentTimeMillis();
    if (millis <= 0) {
      throw new IllegalStateException(
          "The deadline came too soon for this machine: give a later one");
    }
    return millis;
  }
}
