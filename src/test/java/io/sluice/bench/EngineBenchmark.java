package io.sluice.bench;

import io.sluice.model.JobKind;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * The cost of one {@link EngineCycle}: {@code mvn -Pbench verify -Dbench=EngineBenchmark}. With
 * {@code -Pbench,trino}, Trino's resource groups run beside the engine; they also account for CPU,
 * memory and scanned bytes there. Arguments are JMH's own.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC"})
public class EngineBenchmark {
  private static final List<String> SLUICE = List.of("LEASE", "QUERY");
  private static final String POOLS = "POOL_EACH";
  private static final List<String> TRINO = List.of("FAIR", "WEIGHTED_FAIR");

  @Param({"10", "1000", "10000"})
  public int projects;

  /** A kind of job for Sluice, leases with a pool for each project, or a policy of Trino's. */
  @Param("LEASE")
  public String variant;

  private EngineCycle cycle;

  @Setup
  public void fill() throws ReflectiveOperationException {
    cycle = newCycle();
    for (int turn = 0; turn < projects; turn++) {
      cycle.run();
    }
  }

  private EngineCycle newCycle() throws ReflectiveOperationException {
    if (variant.equals(POOLS)) {
      return new EngineCycleOfSluice(
          EngineCycleOfSluice.withPoolForEach(projects), JobKind.LEASE, projects);
    }
    if (SLUICE.contains(variant)) {
      return new EngineCycleOfSluice(
          EngineCycleOfSluice.withOnePool(EngineCycle.QUEUED), JobKind.valueOf(variant), projects);
    }
    // By name, since that class is compiled only under the trino profile.
    return Class.forName("io.sluice.bench.EngineCycleOfTrino")
        .asSubclass(EngineCycle.class)
        .getDeclaredConstructor(String.class, int.class)
        .newInstance(variant, projects);
  }

  @Benchmark
  public void cycle() {
    cycle.run();
  }

  @TearDown
  public void requireStillSaturated() {
    if (cycle.running() != EngineCycle.LIMIT || cycle.queued() != EngineCycle.QUEUED) {
      throw new IllegalStateException(
          "%s jobs run and %s wait.".formatted(cycle.running(), cycle.queued()));
    }
  }

  public static void main(String[] args) throws CommandLineOptionException, RunnerException {
    boolean hasTrino = ClassLoader.getSystemResource("io/trino/Session.class") != null;
    List<String> variants =
        Stream.of(SLUICE, List.of(POOLS), hasTrino ? TRINO : List.<String>of())
            .flatMap(List::stream)
            .toList();
    var options =
        new OptionsBuilder()
            .parent(new CommandLineOptions(args))
            .include(EngineBenchmark.class.getName())
            .param("variant", variants.toArray(String[]::new))
            .shouldFailOnError(true);
    Map<Integer, Map<String, Double>> medians = new TreeMap<>();
    for (RunResult result : new Runner(options.build()).run()) {
      medians
          .computeIfAbsent(
              Integer.valueOf(result.getParams().getParam("projects")), _ -> new HashMap<>())
          .put(
              result.getParams().getParam("variant"),
              result.getPrimaryResult().getStatistics().getPercentile(50));
    }
    print(medians, variants, hasTrino);
  }

  private static void print(
      Map<Integer, Map<String, Double>> medians, List<String> variants, boolean hasTrino) {
    System.out.printf(
        "%nMedian microseconds a cycle, on Java %s%n%8s", Runtime.version().feature(), "projects");
    variants.forEach(
        name -> System.out.printf("%21s", (TRINO.contains(name) ? "Trino " : "Sluice ") + name));
    System.out.println(hasTrino ? "  cheaper Trino / dearer Sluice" : "");
    medians.forEach((projects, row) -> {
      System.out.printf("%8d", projects);
      variants.forEach(name -> System.out.printf("%21.2f", row.get(name)));
      if (hasTrino) {
        double trino = Collections.min(TRINO.stream().map(row::get).toList());
        double sluice = Collections.max(SLUICE.stream().map(row::get).toList());
        System.out.printf("%31.1f", trino / sluice);
      }
      System.out.println();
    });
  }
}
