package io.sluice.watch;

import static java.util.Comparator.comparingLong;

import io.sluice.cli.config.Configuration;
import io.sluice.telemetry.Telemetry;
import io.sluice.testing.Exposition;
import io.sluice.testing.ManualTime;
import io.sluice.watch.google.Call;
import io.sluice.watch.google.Failure;
import io.sluice.watch.google.Transport;
import io.sluice.watch.standin.Asked;
import io.sluice.watch.standin.Said;
import io.sluice.watch.standin.StandIn;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A watcher and the stand-in on one virtual clock, read through the real scrape. */
final class Rig implements Transport, AutoCloseable {
  static final String PROD = "admin:US.prod";
  static final String INTERACTIVE = "priority=interactive";

  record Sent(long at, Asked asked, Said said) {}

  private record Delivery(long at, Runnable work) {}

  private static final long STEP_MS = 50;

  long now = ManualTime.START;
  final StandIn google = new StandIn(this::googleTime);
  final List<String> log = new ArrayList<>();
  final List<Sent> sent = new ArrayList<>();
  Function<Asked, Long> latencyMs = asked -> 100L;
  long googleAheadMs;
  long retryAfterMs;
  Watcher watcher;

  private final Queue<Delivery> deliveries = new PriorityQueue<>(comparingLong(Delivery::at));
  private final Telemetry telemetry =
      Telemetry.start(() -> CompletableFuture.completedFuture(watcher.snapshot()), "1", Map.of());

  /** Starts with those keys in the watch section, and runs until the first polls are over. */
  void watch(String keys, String... otherSections) {
    Configuration file =
        Configuration.parse("watch: {" + keys + "}\n" + String.join("\n", otherSections));
    now++; // So that what exists already predates the watch.
    watcher = new Watcher(file.watch(), file.givenToWatch(), this, () -> now, log::add);
    for (int step = 0; step < 2_000 && !watcher.isReady(); step++) {
      step();
    }
  }

  void run(double seconds) {
    for (long end = now + Math.round(seconds * 1000); now < end; ) {
      step();
    }
  }

  Exposition scrape() {
    byte[] text = telemetry.scrape(null, null).join().body();
    return Exposition.parse(new String(text, StandardCharsets.UTF_8));
  }

  double value(String metric, String... labels) {
    return scrape().value("sluice_" + metric, labels);
  }

  double sum(String metric, String... labels) {
    return scrape().sum("sluice_" + metric, labels);
  }

  boolean has(String metric, String... labels) {
    return !scrape().select("sluice_" + metric, labels).isEmpty();
  }

  /** When the project's polls began: each has one listing of top-level jobs up to the present. */
  List<Long> polls(String project) {
    return sent.stream()
        .filter(call -> call.asked.listsJobs() && call.asked.project().equals(project))
        .filter(call ->
            Collections.disjoint(
                call.asked.query().keySet(), Set.of("maxCreationTime", "parentJobId", "pageToken")))
        .map(Sent::at)
        .toList();
  }

  @Override
  public <T> void send(Call<T> call, Consumer<Call.Page<T>> answered, Consumer<Failure> failed) {
    Asked asked = Asked.of(call.target(), call.body());
    Said said = google.answer(asked);
    sent.add(new Sent(now, asked, said));
    Runnable outcome;
    try {
      Call.Page<T> page = call.read(said.status(), said.bytes(), googleTime(), retryAfterMs);
      outcome = () -> answered.accept(page);
    } catch (Failure failure) {
      outcome = () -> failed.accept(failure);
    }
    deliveries.add(new Delivery(now + latencyMs.apply(asked), outcome));
  }

  @Override
  public void close() {
    telemetry.close();
  }

  private long googleTime() {
    return now + googleAheadMs;
  }

  private void step() {
    now += STEP_MS;
    while (!deliveries.isEmpty() && deliveries.peek().at <= now) {
      deliveries.remove().work.run();
    }
    if (watcher != null) {
      watcher.advance();
    }
  }
}
