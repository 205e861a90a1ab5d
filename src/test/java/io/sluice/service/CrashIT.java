package io.sluice.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.model.JobState;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills the real process under load, and compares what clients were told with what it holds. */
class CrashIT {
  private static final int ROUNDS = Integer.getInteger("sluice.crashRounds", 3);
  private static final int TARGET = 5;
  private static final String CONFIGURATION =
      """
      reservations:
        - {id: "admin:US.prod", slot_capacity: 100, target_job_concurrency: %s, assignees: [organizations/1]}
      queue_limits: {interactive: 100000}
      """
          .formatted(TARGET);

  @TempDir Path home;

  @Test
  void everyAcknowledgedJobSurvivesWithItsOrderAndDeadline() {
    Random random = new Random(1);
    List<Client> clients = IntStream.range(0, 8).mapToObj(Client::new).toList();
    ExecutorService threads = Executors.newFixedThreadPool(clients.size());
    try {
      for (int round = 0; round <= ROUNDS; round++) {
        try (SluiceJar sluice = SluiceJar.serve(home, CONFIGURATION)) {
          clients.forEach(client -> client.compareWith(sluice.api()));
          JsonNode jobs = sluice.api().get("/api/v1/pools/admin:US.prod/jobs").ok().path("jobs");
          assertThat(jobs.findValuesAsText("state").stream().filter("RUNNING"::equals))
              .hasSizeLessThanOrEqualTo(TARGET);
          if (round < ROUNDS) {
            CountDownLatch enough = new CountDownLatch(200 + random.nextInt(400));
            var load =
                clients.stream()
                    .map(
                        client ->
                            CompletableFuture.runAsync(
                                () -> client.work(sluice.api(), enough), threads))
                    .toList();
            await()
                .atMost(Child.PATIENCE)
                .pollInterval(Duration.ofMillis(1))
                .until(
                    () ->
                        enough.getCount() == 0
                            || load.stream().anyMatch(CompletableFuture::isDone));
            sluice.child().kill();
            load.forEach(CompletableFuture::join);
          }
        }
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(
            clients.stream().flatMap(client -> client.told.values().stream()).map(CrashIT::state))
        .as("the load left jobs in every state")
        .contains(JobState.values());
  }

  private static JobState state(JsonNode job) {
    return JobState.valueOf(job.get("state").asText());
  }

  /** One project's client. It sends a request at a time, so it knows the order of its jobs. */
  private static final class Client {
    final Map<String, JsonNode> told = new LinkedHashMap<>();

    private final String leases;
    private final Random random;
    private final List<String> unfinished = new ArrayList<>();

    Client(int number) {
      leases = "/api/v1/projects/p" + number + "/leases";
      random = new Random(number);
    }

    void work(Api api, CountDownLatch acknowledged) {
      try {
        while (true) {
          JsonNode job = next(api).ok();
          String id = job.get("jobId").asText();
          if (told.put(id, job) == null) {
            unfinished.add(id);
          }
          acknowledged.countDown();
        }
      } catch (CompletionException killed) {
        assertThat(killed).hasCauseInstanceOf(IOException.class);
      }
    }

    private Api.Answer next(Api api) {
      int choice = unfinished.isEmpty() ? 9 : random.nextInt(10);
      if (choice < 3) {
        return api.post(leases + "/" + unfinished.remove(0) + "/finish", "");
      }
      if (choice == 3) {
        String id = unfinished.get(random.nextInt(unfinished.size()));
        return api.post(leases + "/" + id + "/cancel", "");
      }
      String id = choice < 7 ? "'jobId': 'own-" + Long.toHexString(random.nextLong()) + "', " : "";
      return api.post(leases, "{" + id + "'ttlMs': 3600000}");
    }

    void compareWith(Api api) {
      List<Integer> positions = new ArrayList<>();
      int endedUnseen = 0;
      for (Map.Entry<String, JsonNode> entry : told.entrySet()) {
        JsonNode before = entry.getValue();
        JsonNode after = api.get(leases + "/" + entry.getKey()).ok();
        assertThat(state(after)).isGreaterThanOrEqualTo(state(before));
        for (String fixed :
            List.of("creationTime", "startTime", "endTime", "error", "reservationId")) {
          if (before.has(fixed)) {
            assertThat(after.get(fixed)).as("%s of %s", fixed, before).isEqualTo(before.get(fixed));
          }
        }
        if (state(after) == JobState.PENDING) {
          assertThat(after.required("queueDeadline")).isEqualTo(before.get("queueDeadline"));
          positions.add(after.get("position").asInt());
        }
        if (state(after) == JobState.DONE && state(before) != JobState.DONE) {
          endedUnseen++;
        }
        entry.setValue(after);
      }
      assertThat(positions).isSorted().doesNotHaveDuplicates();
      assertThat(endedUnseen).as("only the request in flight can have ended a job").isLessThan(2);
    }
  }
}
