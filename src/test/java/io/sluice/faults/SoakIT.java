package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Projects, locations and reservations come and go at a steady rate, and all that the service holds
 * must level off. It remembers an idle project for 15 minutes, so only what follows is judged.
 */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(
    named = "sluice.soakMinutes",
    matches = "\\d+",
    disabledReason = "-Pfaults runs it")
class SoakIT {
  private static final int MINUTES = Integer.getInteger("sluice.soakMinutes", 0);
  private static final int SAMPLES_A_MINUTE = 2;
  private static final int SETTLED_AFTER_MINUTES = 16;
  private static final int TENANTS_A_SAMPLE = 10;
  private static final Duration NEW_TENANT_EVERY =
      Duration.ofMinutes(1).dividedBy(SAMPLES_A_MINUTE * TENANTS_A_SAMPLE);
  private static final int STEPS_OF_A_TENANT = 100;

  /** {@code noise} is how far it may rise from one half of the settled time to the other. */
  private record Gauge(String name, long noise, Callable<Long> reading, List<Long> samples) {
    Gauge(String name, long noise, Callable<Long> reading) {
      this(name, noise, reading, new ArrayList<>());
    }

    /** Of the lowest sample, which a leak lifts and a burst does not. */
    long rise() {
      List<Long> settled =
          samples.subList(SETTLED_AFTER_MINUTES * SAMPLES_A_MINUTE, samples.size());
      int half = settled.size() / 2;
      return Collections.min(settled.subList(half, settled.size()))
          - Collections.min(settled.subList(0, half));
    }
  }

  @TempDir Path home;
  private final List<CompletableFuture<Void>> visits = new ArrayList<>();

  @Test
  void everythingLevelsOff() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (SluiceJar sluice = SluiceJar.serve(home, Tenant.CONFIGURATION + "history_retention: 2m")) {
      List<Gauge> gauges = gauges(new Vitals(sluice));
      print("minute", gauges, Gauge::name);
      Instant began = Instant.now();
      for (int n = 1; n <= MINUTES * SAMPLES_A_MINUTE * TENANTS_A_SAMPLE; n++) {
        int number = n;
        visits.add(CompletableFuture.runAsync(() -> visit(sluice, number), threads));
        Instant next = began.plus(NEW_TENANT_EVERY.multipliedBy(n));
        Duration spare = Duration.between(Instant.now(), next);
        // Catching up is a burst, whose growth cannot be told from a leak.
        assertThat(spare).as("the machine keeps the pace").isGreaterThan(Duration.ofMinutes(-1));
        TimeUnit.MILLISECONDS.sleep(spare.toMillis());
        if (n % TENANTS_A_SAMPLE == 0) {
          sample(gauges, (double) n / TENANTS_A_SAMPLE / SAMPLES_A_MINUTE);
        }
      }
      print("rise", gauges, Gauge::rise);
      print("allowed", gauges, Gauge::noise);
      assertThat(sluice.child().output()).doesNotContain("WARN", "ERROR", "Exception");
      SoftAssertions.assertSoftly(all ->
          gauges.forEach(gauge ->
              all.assertThat(gauge.rise()).as(gauge.name).isLessThanOrEqualTo(gauge.noise)));
    } finally {
      threads.shutdownNow();
    }
  }

  private List<Gauge> gauges(Vitals vitals) {
    Path data = home.resolve("data");
    Function<String, Long> kilobytesIn = name -> Vitals.bytesIn(data.resolve(name).toFile()) / 1000;
    return List.of(
        new Gauge("heap KB", 200, () -> vitals.heapBytes() / 1000),
        new Gauge("resident KB", 10_000, () -> vitals.residentBytes() / 1000),
        new Gauge("threads", 2, vitals::threads),
        new Gauge("open files", 4, vitals::openFiles),
        new Gauge("series", 500, () -> (long) vitals.scrape().values().size()),
        new Gauge(
            "store KB",
            200,
            () -> kilobytesIn.apply("sluice.db") + kilobytesIn.apply("sluice.db-wal")),
        new Gauge("results KB", 5_000, () -> kilobytesIn.apply("results")),
        new Gauge("history KB", 5_000, () -> kilobytesIn.apply("history")));
  }

  private void sample(List<Gauge> gauges, double minute) throws Exception {
    visits.forEach(CompletableFuture::join);
    visits.clear();
    for (Gauge gauge : gauges) {
      gauge.samples.add(gauge.reading.call());
    }
    print(minute, gauges, gauge -> gauge.samples.getLast());
  }

  private static void visit(SluiceJar sluice, int number) {
    String location = number % 5 == 0 ? "US" : "place-east" + number;
    Tenant tenant = new Tenant("p" + number, location, Set.of(), number % TENANTS_A_SAMPLE);
    for (int step = 0; step < STEPS_OF_A_TENANT; step++) {
      tenant.step(sluice.api());
    }
    tenant.audit(sluice.api());
    tenant.leave(sluice.api());
    if (number % TENANTS_A_SAMPLE == TENANTS_A_SAMPLE / 2) {
      assertThat(sluice.api().get("/metrics").status()).isEqualTo(200);
    }
  }

  private static void print(Object first, List<Gauge> gauges, Function<Gauge, Object> cell) {
    System.out.println(
        Stream.concat(Stream.of(first), gauges.stream().map(cell))
            .map("%12s"::formatted)
            .collect(Collectors.joining()));
  }
}
