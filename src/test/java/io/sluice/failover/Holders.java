package io.sluice.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.JobState;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Clients that take a lease, hold it and finish it, over and over, as the manual says: each chooses
 * its ids and repeats a request that gets a 503 or no answer. They record all that they are told.
 */
public final class Holders implements AutoCloseable {
  private static final int CLIENTS = 12;
  private static final long ANSWER_MS = 1_500;

  /** The latest answer about each job, by the path of its lease. */
  private final Map<String, JsonNode> told = new ConcurrentHashMap<>();

  private final AtomicInteger holding = new AtomicInteger();
  private final AtomicInteger mostHolding = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private final Supplier<List<URI>> addresses;
  private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
  private final List<CompletableFuture<Void>> clients;
  private volatile boolean stopping;

  public Holders(Supplier<List<URI>> addresses) {
    this.addresses = addresses;
    clients =
        IntStream.range(0, CLIENTS)
            .mapToObj(number -> CompletableFuture.runAsync(() -> work(number), threads))
            .toList();
  }

  /** Waits until they have finished that many more jobs. */
  public void awaitMore(int jobs) {
    int enough = finished.get() + jobs;
    await()
        .atMost(Child.PATIENCE)
        .until(
            () -> finished.get() >= enough || clients.stream().anyMatch(CompletableFuture::isDone));
    clients.forEach(client -> client.getNow(null));
  }

  /** Lets each finish the job in hand, and returns the last answer about every job. */
  public Map<String, JsonNode> stop() {
    stopping = true;
    clients.forEach(
        client -> client.orTimeout(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS).join());
    return told;
  }

  /** The most that believed at one moment that they held a place. */
  public int mostAtOnce() {
    return mostHolding.get();
  }

  private void work(int client) {
    Random random = new Random(client);
    String leases = "/api/v1/projects/p" + client % 5 + "/leases";
    for (int number = 0; !stopping; number++) {
      String id = "c" + client + "-" + number;
      String lease = leases + "/" + id;
      Api.Answer submitted = post(leases, "{'ttlMs': 600000, 'jobId': '" + id + "'}", random);
      if (submitted.status() != 409) {
        record(lease, submitted);
      }
      while (record(lease, post(lease + "/renew?waitMs=1000", "", random)) == JobState.PENDING) {}
      mostHolding.accumulateAndGet(holding.incrementAndGet(), Math::max);
      for (int renewals = random.nextInt(4); renewals >= 0; renewals--) {
        assertThat(record(lease, post(lease + "/renew", "", random))).isEqualTo(JobState.RUNNING);
      }
      holding.decrementAndGet();
      assertThat(record(lease, post(lease + "/finish", "", random))).isEqualTo(JobState.DONE);
      finished.incrementAndGet();
    }
  }

  /** A job that was lost would be a 404 here, and one started twice would go back or change. */
  private JobState record(String lease, Api.Answer answer) {
    JsonNode now = answer.ok();
    JsonNode before = told.put(lease, now);
    assertThat(now.has("error")).as("%s", now).isFalse();
    if (before != null) {
      assertThat(state(now)).as("%s after %s", now, before).isGreaterThanOrEqualTo(state(before));
      Stream.of("creationTime", "startTime")
          .filter(before::has)
          .forEach(time -> assertThat(now.get(time)).as(lease).isEqualTo(before.get(time)));
    }
    return state(now);
  }

  private static JobState state(JsonNode job) {
    return JobState.valueOf(job.get("state").asString());
  }

  private Api.Answer post(String path, String body, Random random) {
    while (!Thread.currentThread().isInterrupted()) {
      List<URI> all = addresses.get();
      try {
        Api.Answer answer =
            new Api(all.get(random.nextInt(all.size())))
                .send("POST", path, body)
                .orTimeout(ANSWER_MS, TimeUnit.MILLISECONDS)
                .join();
        if (answer.status() != 503) {
          return answer;
        }
      } catch (CompletionException noAnswer) {
        assertThat(noAnswer.getCause()).isInstanceOfAny(IOException.class, TimeoutException.class);
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    throw new IllegalStateException("Closed");
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
