package io.sluice.bench;

import static java.util.Comparator.comparingDouble;

import io.sluice.backend.Cancellation;
import io.sluice.backend.DuckInstance;
import io.sluice.backend.DuckQuery;
import io.sluice.backend.Results;
import io.sluice.sql.DuckDb;
import io.sluice.sql.Translation;
import io.sluice.testing.Api;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Sends 128 memory-hungry queries at once into 256 MB: to the jar under fixed limits, to the jar
 * with a {@code max_concurrency} that is far too high, and to the same DuckDB with no queue. Each
 * burst meets a fresh server, which has learnt nothing. The argument is the number of rounds, of
 * which the median counts.
 */
public final class MemoryBenchmark {
  private static final List<Integer> FIXED_LIMITS = List.of(1, 2, 4, 8);
  private static final int TOO_HIGH = 64;
  private static final double GOAL = 0.8;
  private static final int WARM_UPS = 8;
  private static final String QUERIES = "/bigquery/v2/projects/alpha/queries";
  private static final Pattern CUTS =
      Pattern.compile("^sluice_backend_limit_cuts_total\\S* (\\d+)", Pattern.MULTILINE);

  private record Burst(long succeeded, double seconds, int cuts) {
    double perSecond() {
      return succeeded / seconds;
    }
  }

  private final Path home;
  private final MemoryWorkload workload;

  private MemoryBenchmark(Path home) {
    this.home = home;
    workload = new MemoryWorkload(home.resolve("datasets"));
  }

  public static void main(String[] arguments) throws IOException {
    int rounds = arguments.length == 0 ? 3 : Integer.parseInt(arguments[0]);
    Path home = Files.createTempDirectory("sluice-memory").toRealPath();
    try {
      new MemoryBenchmark(home).compare(rounds);
    } finally {
      try (Stream<Path> files = Files.walk(home)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private void compare(int rounds) throws IOException {
    Map<Integer, List<Burst>> bursts = new TreeMap<>();
    for (int round = 0; round < rounds; round++) {
      for (int limit : Stream.concat(FIXED_LIMITS.stream(), Stream.of(TOO_HIGH)).toList()) {
        bursts.computeIfAbsent(limit, key -> new ArrayList<>()).add(throughTheJar(limit));
      }
    }
    double best =
        FIXED_LIMITS.stream()
            .mapToDouble(n -> median(bursts.get(n)).perSecond())
            .max()
            .orElseThrow();
    System.out.println("| Admission | Succeeded | Seconds | Per second | Of the best | Cuts |");
    System.out.println("|---|---|---|---|---|---|");
    bursts.forEach((limit, all) -> print("`max_concurrency: " + limit + "`", median(all), best));
    print("No queue", withNoQueue(), best);

    List<Burst> dynamic = bursts.get(TOO_HIGH);
    if (dynamic.stream().anyMatch(burst -> burst.succeeded() < MemoryWorkload.QUERIES)
        || median(dynamic).perSecond() < GOAL * best) {
      throw new AssertionError("The dynamic limit lost queries or fell short of 80%: " + dynamic);
    }
  }

  private Burst throughTheJar(int maxConcurrency) throws IOException {
    String configuration =
        "backend: {url: embedded, max_concurrency: %s, memory_limit: %sMB, datasets: '%s'}"
            .formatted(
                maxConcurrency, MemoryWorkload.MEMORY_BYTES / 1_000_000, workload.datasets());
    try (SluiceJar jar = SluiceJar.serve(Files.createTempDirectory(home, "jar"), configuration)) {
      for (int i = 0; i < WARM_UPS; i++) {
        query(jar.api()).join();
      }
      long start = System.nanoTime();
      long succeeded = successesOf(() -> query(jar.api()));
      double seconds = (System.nanoTime() - start) / 1e9;
      String cuts =
          CUTS.matcher(jar.api().get("/metrics").body()).results().toList().get(0).group(1);
      return new Burst(succeeded, seconds, Integer.parseInt(cuts));
    }
  }

  private static CompletableFuture<Boolean> query(Api api) {
    String body = "{'query': '" + MemoryWorkload.SQL.replace('\n', ' ') + "'}";
    return api.send("POST", QUERIES, body).thenCompose(answer -> isRight(api, answer.json()));
  }

  /** Follows a query to its end, since one request waits only so long. */
  private static CompletableFuture<Boolean> isRight(Api api, JsonNode answer) {
    if (answer.path("jobComplete").asBoolean(true)) {
      return CompletableFuture.completedFuture(
          answer.path("rows").findValuesAsString("v").equals(MemoryWorkload.ANSWER));
    }
    return api.send("GET", QUERIES + "/" + answer.at("/jobReference/jobId").asString(), "")
        .thenCompose(next -> isRight(api, next.json()));
  }

  private Burst withNoQueue() {
    Translation translation = workload.translation();
    try (Results results = Results.open(home, InstantSource.system(), Results.Limits.DEFAULT);
        DuckInstance duckDb =
            new DuckInstance(
                MemoryWorkload.MEMORY_BYTES, home.resolve("spill"), List.of(workload.datasets()))) {
      Supplier<CompletableFuture<Boolean>> query =
          () ->
              CompletableFuture.runAsync(
                      () ->
                          new DuckQuery(translation, UUID.randomUUID())
                              .store(duckDb, results, new Cancellation()),
                      work -> DuckDb.newThread(work, "no-queue").start())
                  .handle((done, failure) -> failure == null);
      query.get().join();
      long start = System.nanoTime();
      return new Burst(successesOf(query), (System.nanoTime() - start) / 1e9, 0);
    }
  }

  private static long successesOf(Supplier<CompletableFuture<Boolean>> query) {
    List<CompletableFuture<Boolean>> all =
        Stream.generate(query).limit(MemoryWorkload.QUERIES).toList();
    return all.stream().filter(CompletableFuture::join).count();
  }

  private static Burst median(List<Burst> bursts) {
    return bursts.stream()
        .sorted(comparingDouble(Burst::perSecond))
        .toList()
        .get(bursts.size() / 2);
  }

  private static void print(String name, Burst burst, double best) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %.1f | %.1f | %.0f%% | %s |%n",
        name,
        burst.succeeded(),
        burst.seconds(),
        burst.perSecond(),
        100 * burst.perSecond() / best,
        burst.cuts());
  }
}
