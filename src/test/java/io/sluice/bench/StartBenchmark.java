package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Through the launcher and through {@code java -jar}: the time until {@code serve} is ready on an
 * empty folder, its memory when idle, and the time that {@code run -- true} takes. All are medians.
 */
public final class StartBenchmark {
  private static final int STARTS = 5;
  private static final int RUNS = 11;
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private StartBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Report report = new Report(StartBenchmark.class);
    measure(report, "`./sluice`", StartBenchmark::launcher);
    measure(report, "`java -jar`", SluiceJar::command);
  }

  private static void measure(Report report, String way, Function<String[], ProcessBuilder> sluice)
      throws Exception {
    // The launcher builds first if it has to.
    succeed(sluice.apply(new String[] {"--version"}));
    Timings starts = new Timings();
    Timings runs = new Timings();
    double[] resident = new double[STARTS];
    for (int i = 0; i < STARTS; i++) {
      try (Scratch home = Scratch.create()) {
        String[] serve = {"serve", "--data=" + home.data(), "--listen=127.0.0.1:0"};
        long launched = System.nanoTime();
        try (SluiceJar jar = SluiceJar.start(sluice.apply(serve))) {
          assertThat(jar.api().get("/readyz").status()).isEqualTo(200);
          starts.addSince(launched);
          jar.api().get("/metrics");
          Thread.sleep(SETTLING.toMillis());
          resident[i] = Footprint.residentMegabytes(jar.child().process().toHandle());
          if (i == 0) {
            String[] run = {"run", "--project=alpha", "--server=" + jar.url(), "--", "true"};
            runs = Timings.of(RUNS, () -> succeed(sluice.apply(run)));
          }
          jar.child().terminate();
        }
      }
    }
    Arrays.sort(resident);
    report.atMost(way + ": start to ready", starts.medianMillis() / 1e3, 2, "s");
    report.atMost(way + ": resident when idle", resident[STARTS / 2], 250, "MB");
    report.atMost(way + ": `run -- true`", runs.medianMillis() / 1e3, 0.5, "s");
  }

  private static ProcessBuilder launcher(String... arguments) {
    ProcessBuilder launcher = new ProcessBuilder(Path.of("sluice").toAbsolutePath().toString());
    launcher.command().addAll(List.of(arguments));
    launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return launcher;
  }

  private static void succeed(ProcessBuilder command) {
    try (Child child = Child.start(command)) {
      assertThat(child.awaitExit()).as(child.output()).isZero();
    }
  }
}
