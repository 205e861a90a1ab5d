package io.sluice.bench;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;

/** Takes leases through their whole life over HTTP: submit, wait for the start, finish. */
final class LeaseLoad implements AutoCloseable {
  static final int CLIENTS = 256;

  /** On two cores that the load keeps busy, the JIT compiler needs about this long. */
  static final Duration WARM_UP = Duration.ofSeconds(30);

  /** A load of another shape has both sides compile some of their code again. */
  static final Duration SETTLING = Duration.ofSeconds(5);

  /** Who names the jobs. */
  enum Ids {
    GENERATED,
    RANDOM;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT) + " ids";
    }
  }

  /**
   * What some stretches of load did.
   *
   * @param submissions for each job, from when it was due to be sent until it was running
   */
  record Result(Timings submissions, long nanos) {
    static Result of(List<Result> results) {
      Timings all = new Timings();
      results.forEach(each -> all.addAll(each.submissions));
      return new Result(all, results.stream().mapToLong(Result::nanos).sum());
    }

    double jobsPerSecond() {
      return submissions.count() * 1e9 / nanos;
    }
  }

  private final Sockets sockets;
  // Used in rotation, since the service closes a connection that stays silent.
  private final Deque<Sockets.Client> idle = new ArrayDeque<>();
  private final int projects;
  private final Ids ids;
  private final SplittableRandom random = new SplittableRandom();

  /** The projects are {@code p0}, {@code p1} and so on. */
  LeaseLoad(URI url, int projects, Ids ids) throws IOException {
    this.projects = projects;
    this.ids = ids;
    sockets = new Sockets(url);
    for (int i = 0; i < CLIENTS; i++) {
      idle.add(sockets.connect());
    }
  }

  /** Each client begins a job as soon as its last has finished. */
  Result flatOut(Duration length) throws IOException {
    return run(length, 0);
  }

  /** Jobs are due at a fixed rate, however slowly they are served. */
  Result atRate(Duration length, double jobsPerSecond) throws IOException {
    return run(length, (long) (1e9 / jobsPerSecond));
  }

  private Result run(Duration length, long intervalNanos) throws IOException {
    Timings submissions = new Timings();
    long began = System.nanoTime();
    long end = began + length.toNanos();
    long due = began;
    while (due < end) {
      long now = System.nanoTime();
      due = intervalNanos == 0 ? now : due;
      while (due <= now && due < end && !idle.isEmpty()) {
        runJob(idle.pop(), due, submissions);
        due += intervalNanos;
      }
      sockets.receive();
    }
    sockets.receiveAll();
    return new Result(submissions, System.nanoTime() - began);
  }

  private void runJob(Sockets.Client client, long due, Timings submissions) {
    String id =
        ids == Ids.RANDOM
            ? "\"jobId\":\"" + new UUID(random.nextLong(), random.nextLong()) + "\","
            : "";
    client.acquire(
        "p" + random.nextInt(projects),
        "{" + id + "\"labels\":{\"team\":\"benchmark\"}}",
        lease -> {
          submissions.addSince(due);
          client.finish(lease, () -> idle.add(client));
        });
  }

  @Override
  public void close() throws IOException {
    sockets.close();
  }
}
