package io.sluice.bench;

import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/**
 * 10,000 clients in a long poll: the threads that they cost, and how long after its job's recorded
 * start each hears of it. Places free up 100 at a time, and then for all at once.
 *
 * <p>Argument: {@code clients} (10000).
 */
public final class PollBenchmark {
  private static final int PROJECTS = 100;
  private static final int PLACES = 100;
  private static final int TARGET_MS = 50;
  private static final int WARM_UPS = 5;

  private final BenchServer server;
  private final Sockets sockets;
  private final List<Sockets.Client> clients = new ArrayList<>();
  private double threadsWhilePolling;

  private PollBenchmark(BenchServer server, Sockets sockets) {
    this.server = server;
    this.sockets = sockets;
  }

  public static void main(String[] arguments) throws IOException {
    int clients = new Arguments(arguments, "clients").number("clients", 10_000);
    try (BenchServer server = BenchServer.start(BenchServer.sharedPool(0));
        Sockets sockets = new Sockets(server.url())) {
      new PollBenchmark(server, sockets).measure(clients);
    }
  }

  private void measure(int count) throws IOException {
    setPlaces(0);
    server.metrics();
    double threadsBefore = threads();
    for (int i = 0; i < count; i++) {
      clients.add(sockets.connect());
    }
    for (int i = 0; i < WARM_UPS; i++) {
      wake(PLACES);
    }
    Timings inTurn = wake(PLACES);
    Timings atOnce = wake(count);

    Report report = new Report(PollBenchmark.class);
    report.figure("Threads with no client", threadsBefore, "");
    report.atMost(
        String.format(Locale.ROOT, "Threads with %,d polling", count),
        threadsWhilePolling,
        threadsBefore + count / 1_000.0,
        "");
    report.figure("Woken after the start, in turn: median", inTurn.medianMillis(), "ms");
    report.atMost("The slowest", inTurn.worstMillis(), TARGET_MS, "ms");
    report.figure("When all start at once: median", atOnce.medianMillis(), "ms");
    report.atMost("The slowest", atOnce.worstMillis(), TARGET_MS, "ms");
  }

  /** Lets every client poll, and then opens that many places. */
  private Timings wake(int places) throws IOException {
    setPlaces(0);
    Timings delays = new Timings();
    List<Runnable> finishes = new ArrayList<>();
    for (int i = 0; i < clients.size(); i++) {
      Sockets.Client client = clients.get(i);
      client.acquire(
          "p" + i % PROJECTS,
          "",
          lease -> {
            // Both processes read this machine's clock.
            delays.add((System.currentTimeMillis() - lease.startTime()) * 1_000_000);
            if (places < clients.size()) {
              client.finish(lease, () -> {});
            } else {
              finishes.add(() -> client.finish(lease, () -> {}));
            }
          });
    }
    await().atMost(Child.PATIENCE).until(() -> server.pendingJobs() == clients.size());
    threadsWhilePolling = threads();
    // Not awaited here, since its answer may come after those of the polls.
    CompletableFuture<Void> opened =
        CompletableFuture.runAsync(() -> setPlaces(places), Thread::startVirtualThread);
    sockets.receiveAll();
    opened.join();
    finishes.forEach(Runnable::run);
    sockets.receiveAll();
    return delays;
  }

  private void setPlaces(int places) {
    server
        .jar()
        .api()
        .send(
            "PATCH",
            "/v1/projects/admin/locations/US/reservations/shared"
                + "?updateMask=slotCapacity,ignoreIdleSlots",
            "{'slotCapacity':%s,'ignoreIdleSlots':true}".formatted(10 * places))
        .join()
        .ok();
  }

  private long threads() throws IOException {
    return Footprint.threads(server.jar().child().process().toHandle());
  }
}
