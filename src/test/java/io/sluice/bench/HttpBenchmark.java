package io.sluice.bench;

import io.sluice.stats.StatsSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Durable jobs a second through the built jar, the latency of a submission at half that rate, and
 * what scraping adds to it. The one argument is the length of a round in seconds.
 */
public final class HttpBenchmark {
  private static final int ROUNDS = 5;
  private static final int CLIENTS = 256;

  private final Duration round;

  private HttpBenchmark(Duration round) {
    this.round = round;
  }

  public static void main(String[] arguments) throws Exception {
    HttpBenchmark benchmark =
        new HttpBenchmark(
            Duration.ofSeconds(arguments.length == 0 ? 4 : Long.parseLong(arguments[0])));
    System.out.println("| Case | Jobs/s | Submit p50, ms | Submit p99, ms |\n|---|---|---|---|");
    benchmark.flatOut("Half the clients queue", CLIENTS / 2, 10, false);
    benchmark.flatOut("Clients choose random ids", CLIENTS, 10, true);
    benchmark.flatOut("Nobody queues", CLIENTS, 10, false);
    benchmark.paced();
  }

  private void flatOut(String name, int target, int projects, boolean randomIds)
      throws IOException {
    try (BenchServer server = BenchServer.start(configuration(target));
        LeaseLoad load = new LeaseLoad(server.url(), CLIENTS, projects, randomIds)) {
      load.flatOut(round.multipliedBy(4));
      List<LeaseLoad.Result> rounds = new ArrayList<>();
      for (int i = 0; i < ROUNDS; i++) {
        rounds.add(load.flatOut(round));
      }
      print(name, LeaseLoad.Result.of(rounds));
    }
  }

  /** As many projects as get series of their own. Rounds with and without scraping alternate. */
  private void paced() throws IOException {
    int projects = StatsSettings.DEFAULTS.maxProjects();
    ScheduledExecutorService scraper = Executors.newSingleThreadScheduledExecutor();
    try (BenchServer server = BenchServer.start(configuration(CLIENTS));
        LeaseLoad load = new LeaseLoad(server.url(), CLIENTS, projects, false)) {
      var warming =
          scraper.scheduleWithFixedDelay(() -> scrape(server.url()), 0, 50, TimeUnit.MILLISECONDS);
      load.flatOut(round.multipliedBy(4));
      warming.cancel(false);
      LeaseLoad.Result most = load.flatOut(round.multipliedBy(2));
      print(projects + " projects", most);

      double rate = most.jobsPerSecond() / 2;
      List<LeaseLoad.Result> quiet = new ArrayList<>();
      List<LeaseLoad.Result> scraped = new ArrayList<>();
      for (int i = 0; i < 2 * ROUNDS; i++) {
        quiet.add(load.atRate(round, rate));
        var scraping =
            scraper.scheduleAtFixedRate(
                () -> scrape(server.url()), 500, 1000, TimeUnit.MILLISECONDS);
        scraped.add(load.atRate(round, rate));
        if (!scraping.cancel(false)) {
          throw new IOException("A scrape failed");
        }
      }
      print("At half that rate, open loop", LeaseLoad.Result.of(quiet));
      print("The same, scraped each second", LeaseLoad.Result.of(scraped));
    } finally {
      scraper.shutdownNow();
    }
  }

  /** As Prometheus asks, but without the cost of parsing, which would be on another machine. */
  private static void scrape(URI url) {
    try {
      var request = (HttpURLConnection) url.resolve("/metrics").toURL().openConnection();
      request.setRequestProperty("Accept", "application/openmetrics-text;version=1.0.0");
      request.setRequestProperty("Accept-Encoding", "gzip");
      try (InputStream body = request.getInputStream()) {
        body.transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String configuration(int target) {
    return """
        reservations:
          - {id: "admin:US.shared", slot_capacity: 100000, target_job_concurrency: %s, assignees: [organizations/1]}
        """
        .formatted(target);
  }

  private static void print(String name, LeaseLoad.Result result) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %,.0f | %.1f | %.2f |%n",
        name,
        result.jobsPerSecond(),
        result.millisAt(0.5),
        result.millisAt(0.99));
  }
}
