package io.sluice.bench;

import static java.util.Comparator.comparingLong;

import java.io.IOException;
import java.time.Duration;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * A quiet project's wait beside one that keeps 200 jobs queued, in a pool of 4 places. The busy
 * project's jobs take 20 ms. The quiet one sends a job that takes no time, at random moments.
 *
 * <p>Argument: {@code seconds} (15).
 */
public final class FairnessBenchmark {
  private static final int PLACES = 4;
  private static final int QUEUED = 200;
  private static final long HOLD_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(100).toNanos();
  private static final Duration WARM_UP = Duration.ofSeconds(3);

  private record Timer(long at, Runnable then) {}

  private final PriorityQueue<Timer> timers = new PriorityQueue<>(comparingLong(Timer::at));
  private final SplittableRandom random = new SplittableRandom(1);
  private Timings busyWaits = new Timings();
  private Timings quietWaits = new Timings();

  private FairnessBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    Duration length = new Arguments(arguments, "seconds").seconds("seconds", 15);
    try (BenchServer server = BenchServer.start(BenchServer.sharedPool(PLACES));
        Sockets sockets = new Sockets(server.url())) {
      new FairnessBenchmark().measure(sockets, length);
    }
  }

  private void measure(Sockets sockets, Duration length) throws IOException {
    for (int i = 0; i < PLACES + QUEUED; i++) {
      keepBusy(sockets.connect());
    }
    askNowAndThen(sockets.connect());
    run(sockets, WARM_UP);
    busyWaits = new Timings();
    quietWaits = new Timings();
    run(sockets, length);

    Report report = new Report(FairnessBenchmark.class);
    report.figure("The busy project's median wait", busyWaits.medianMillis(), "ms");
    report.figure("The quiet project's median wait", quietWaits.medianMillis(), "ms");
    report.figure("The quiet project's p99", quietWaits.millisAt(0.99), "ms");
    report.atLeast(
        "The quiet project's median is shorter",
        busyWaits.medianMillis() / quietWaits.medianMillis(),
        40,
        "times");
  }

  private void keepBusy(Sockets.Client client) {
    long asked = System.nanoTime();
    client.acquire(
        "busy",
        "",
        lease -> {
          busyWaits.addSince(asked);
          after(HOLD_NANOS, () -> client.finish(lease, () -> keepBusy(client)));
        });
  }

  private void askNowAndThen(Sockets.Client client) {
    long asked = System.nanoTime();
    client.acquire(
        "quiet",
        "",
        lease -> {
          quietWaits.addSince(asked);
          long pause = random.nextLong(LONGEST_PAUSE_NANOS);
          client.finish(lease, () -> after(pause, () -> askNowAndThen(client)));
        });
  }

  private void after(long nanos, Runnable then) {
    timers.add(new Timer(System.nanoTime() + nanos, then));
  }

  private void run(Sockets sockets, Duration length) throws IOException {
    long end = System.nanoTime() + length.toNanos();
    while (System.nanoTime() < end) {
      sockets.receive();
      while (!timers.isEmpty() && timers.peek().at <= System.nanoTime()) {
        timers.remove().then.run();
      }
    }
  }
}
