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
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Durable jobs a second through the built jar, the latency of a submission at half that rate, and
 * what scraping adds to it.
 *
 * <p>Arguments: {@code round}, in seconds (2), and {@code store}, the JDBC URL of a PostgreSQL
 * database to use instead of SQLite.
 */
public final class HttpBenchmark {
  private static final int ROUNDS = 5;
  private static final int TARGET_P99_MS = 10;

  private final Report report = new Report(HttpBenchmark.class);
  private final Duration round;
  private final String store;

  private HttpBenchmark(Arguments arguments) {
    round = arguments.seconds("round", 2);
    store = arguments.text("store").map(url -> "store: '" + url + "'\n").orElse("");
  }

  public static void main(String[] arguments) throws IOException {
    HttpBenchmark benchmark = new HttpBenchmark(new Arguments(arguments, "round", "store"));
    benchmark.fewProjects("10 projects", LeaseLoad.CLIENTS, LeaseLoad.Ids.GENERATED);
    benchmark.fewProjects("10 projects, random ids", LeaseLoad.CLIENTS, LeaseLoad.Ids.RANDOM);
    benchmark.fewProjects(
        "10 projects, half the clients queue", LeaseLoad.CLIENTS / 2, LeaseLoad.Ids.GENERATED);
    benchmark.manyProjects();
  }

  private void fewProjects(String name, int target, LeaseLoad.Ids ids) throws IOException {
    try (BenchServer server = start(target);
        LeaseLoad load = new LeaseLoad(server.url(), 10, ids)) {
      load.flatOut(LeaseLoad.WARM_UP);
      double rate = flatOut(name, load);
      load.atRate(LeaseLoad.SETTLING, rate / 2);
      printLatency("at half that rate", load.atRate(round.multipliedBy(ROUNDS), rate / 2));
    }
  }

  /** As many as get series of their own. Rounds with and without scraping alternate. */
  private void manyProjects() throws IOException {
    int projects = StatsSettings.DEFAULTS.maxProjects();
    ScheduledExecutorService scraper = Executors.newSingleThreadScheduledExecutor();
    try (BenchServer server = start(LeaseLoad.CLIENTS);
        LeaseLoad load = new LeaseLoad(server.url(), projects, LeaseLoad.Ids.GENERATED)) {
      var warming =
          scraper.scheduleWithFixedDelay(() -> scrape(server.url()), 0, 50, TimeUnit.MILLISECONDS);
      load.flatOut(LeaseLoad.WARM_UP);
      warming.cancel(false);
      double rate = flatOut(projects + " projects", load) / 2;

      load.atRate(LeaseLoad.SETTLING, rate);
      List<LeaseLoad.Result> quiet = new ArrayList<>();
      List<LeaseLoad.Result> scraped = new ArrayList<>();
      for (int i = 0; i < ROUNDS; i++) {
        quiet.add(load.atRate(round, rate));
        var scraping =
            scraper.scheduleAtFixedRate(
                () -> scrape(server.url()), 500, 1000, TimeUnit.MILLISECONDS);
        scraped.add(load.atRate(round, rate));
        if (!scraping.cancel(false)) {
          throw new IOException("A scrape failed");
        }
      }
      printLatency("at half that rate", LeaseLoad.Result.of(quiet));
      printLatency("the same, scraped each second", LeaseLoad.Result.of(scraped));
    } finally {
      scraper.shutdownNow();
    }
  }

  private BenchServer start(int target) throws IOException {
    return BenchServer.start(store + BenchServer.sharedPool(target));
  }

  private double flatOut(String name, LeaseLoad load) throws IOException {
    double rate = load.flatOut(round.multipliedBy(ROUNDS)).jobsPerSecond();
    report.figure(name, rate, "jobs/s");
    return rate;
  }

  private void printLatency(String name, LeaseLoad.Result result) {
    report.atMost("Submit p99, " + name, result.submissions().millisAt(0.99), TARGET_P99_MS, "ms");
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
}
