package io.sluice.faults;

import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Several tenants at once, each on a thread of its own. */
final class Crowd implements AutoCloseable {
  private static final int TENANTS = 4;

  private final List<Tenant> tenants;
  private final ExecutorService threads = Executors.newFixedThreadPool(TENANTS);
  private final AtomicLong answers = new AtomicLong();
  private List<CompletableFuture<Void>> work = List.of();
  private volatile boolean resting;

  Crowd(long seed, String... excused) {
    tenants =
        IntStream.range(0, TENANTS)
            .mapToObj(n -> new Tenant("p" + n, n % 2 == 0 ? "US" : "EU", Set.of(excused), seed + n))
            .toList();
  }

  /** Each works until a request goes unanswered, or until {@link #rest}. */
  void setToWork(Api api) {
    resting = false;
    work = each(tenant -> work(tenant, api));
  }

  /** Returns after that many more answers, or once a tenant has stopped. */
  void awaitAnswers(int count) {
    long enough = answers.get() + count;
    await()
        .atMost(Child.PATIENCE)
        .pollInterval(Duration.ofMillis(1))
        .until(() -> answers.get() >= enough || work.stream().anyMatch(CompletableFuture::isDone));
  }

  /** Waits for the requests under way, and fails if any answer so far was wrong. */
  void rest() {
    resting = true;
    work.forEach(CompletableFuture::join);
  }

  void audit(Api api) {
    each(tenant -> tenant.audit(api)).forEach(CompletableFuture::join);
  }

  void auditOldResults(Api api) {
    each(tenant -> tenant.auditOldResults(api)).forEach(CompletableFuture::join);
  }

  List<ToldJob> jobs() {
    return tenants.stream().flatMap(tenant -> tenant.jobs().stream()).toList();
  }

  private void work(Tenant tenant, Api api) {
    try {
      while (!resting) {
        tenant.step(api);
        answers.incrementAndGet();
      }
    } catch (Line.Unanswered expected) {
      // The next audit finds out what became of it.
    }
  }

  private List<CompletableFuture<Void>> each(Consumer<Tenant> task) {
    return tenants.stream()
        .map(tenant -> CompletableFuture.runAsync(() -> task.accept(tenant), threads))
        .toList();
  }

  @Override
  public void close() {
    resting = true;
    threads.shutdownNow();
  }
}
