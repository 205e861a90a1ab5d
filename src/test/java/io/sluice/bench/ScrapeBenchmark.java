package io.sluice.bench;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sluice.model.JobKey;
import io.sluice.stats.ObservedEngine;
import io.sluice.stats.StatsSettings;
import io.sluice.telemetry.Telemetry;
import io.sluice.testing.Exposition;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;

/**
 * The CPU time of one scrape, from the engine's state to the finished body, beside that of the same
 * series held as ordinary Micrometer meters and written to a stream that discards them.
 *
 * <p>Arguments: the number of projects (5,500 make about 100,000 series; 500 is the default cap)
 * and of measured rounds. The contenders take turns, after as many rounds of warming up.
 */
public final class ScrapeBenchmark {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  // Micrometer refuses a bound of 0.
  private static final double[] BUCKETS = {
    1e-9, 0.1, 1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 86400
  };

  private ScrapeBenchmark() {}

  public static void main(String[] args) throws Exception {
    int projects = args.length > 0 ? Integer.parseInt(args[0]) : 5_500;
    int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 30;
    ObservedEngine queues = busyQueues(projects);
    try (Telemetry telemetry = Telemetry.start(queues.source(), "bench", Map.of())) {
      byte[] body = telemetry.scrape(null, null).join().body();
      Exposition series = Exposition.parse(new String(body, StandardCharsets.UTF_8));
      PrometheusMeterRegistry micrometer = asMeters(series);
      System.out.printf(
          "%,d projects: %,d series in %.1f MB, or %.2f MB with gzip; Micrometer has %,d series%n",
          projects,
          series.values().size(),
          body.length / 1e6,
          telemetry.scrape(null, "gzip").join().body().length / 1e6,
          Exposition.parse(micrometer.scrape()).values().size());

      Map<String, Callable<?>> contenders = new LinkedHashMap<>();
      contenders.put(
          "Micrometer meters",
          () -> {
            micrometer.scrape(OutputStream.nullOutputStream());
            return null;
          });
      contenders.put("Sluice", () -> telemetry.scrape(null, null).join());
      contenders.put("  of which on the writer", queues::snapshot);
      contenders.put("Sluice with gzip", () -> telemetry.scrape(null, "gzip").join());
      measure(contenders, rounds);
      report(measure(contenders, rounds));
    }
  }

  /** Every project has a history, jobs that run and jobs that wait, at ages that are not round. */
  private static ObservedEngine busyQueues(int projects) {
    var queues =
        new ObservedEngine(ObservedEngine.settings(4, 1_000), new StatsSettings(projects, 50));
    Random random = new Random(1);
    for (int i = 0; i < projects; i++) {
      List<JobKey> jobs = queues.submit("analytics-project-" + i, 8 + random.nextInt(8));
      queues.pass(Duration.ofMillis(1 + random.nextInt(50)));
      jobs.subList(0, 3).forEach(queues::finish);
    }
    queues.events.clear();
    return queues;
  }

  private static PrometheusMeterRegistry asMeters(Exposition scrape) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    scrape
        .values()
        .forEach((series, value) -> {
          Tags tags = Tags.empty();
          for (Map.Entry<String, String> label : series.labels().entrySet()) {
            tags = tags.and(label.getKey(), label.getValue());
          }
          String name = series.name();
          String type = scrape.types().getOrDefault(name, "part of a histogram");
          if (type.equals("gauge") && !name.endsWith("_max")) {
            Gauge.builder(name, () -> value).tags(tags).register(registry);
          } else if (type.equals("counter")) {
            registry.counter(name, tags).increment(value);
          } else if (name.endsWith("_sum")) {
            DistributionSummary.builder(name.replaceFirst("_sum$", ""))
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry)
                .record(value);
          }
        });
    return registry;
  }

  private static Map<String, List<Double>> measure(Map<String, Callable<?>> contenders, int rounds)
      throws Exception {
    Map<String, List<Double>> millis = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<String, Callable<?>> contender : contenders.entrySet()) {
        long before = cpuNanos();
        contender.getValue().call();
        millis
            .computeIfAbsent(contender.getKey(), name -> new ArrayList<>())
            .add((cpuNanos() - before) / 1e6);
      }
    }
    return millis;
  }

  /** Of all Java threads, since a scrape uses two. The garbage collector's are not among them. */
  private static long cpuNanos() {
    return Arrays.stream(THREADS.getAllThreadIds()).map(THREADS::getThreadCpuTime).sum();
  }

  private static void report(Map<String, List<Double>> millis) {
    millis.values().forEach(Collections::sort);
    double peer = median(millis.values().iterator().next());
    System.out.printf("%-26s %10s %18s %8s%n", "CPU time", "median", "range", "ratio");
    millis.forEach((name, times) ->
        System.out.printf(
            "%-26s %7.2f ms %7.2f - %-8.2f %8.2f%n",
            name, median(times), times.get(0), times.getLast(), median(times) / peer));
  }

  private static double median(List<Double> sorted) {
    return sorted.get(sorted.size() / 2);
  }
}
