package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;

/** The jar on a data folder of its own, and what its process takes of the machine. */
final class BenchServer implements AutoCloseable {
  static {
    // Otherwise its handler stays installed, and a benchmark that fails ends without a word.
    Awaitility.doNotCatchUncaughtExceptionsByDefault();
  }

  private final Scratch home;
  private final ProcessBuilder command;
  private SluiceJar jar;

  private BenchServer(Scratch home, ProcessBuilder command) {
    this.home = home;
    this.command = command;
    jar = SluiceJar.start(command);
  }

  static BenchServer start(String configuration, String... javaOptions) throws IOException {
    return startIn(Scratch.create(), configuration, javaOptions);
  }

  /** Takes over a home, whose data folder may have been filled. */
  static BenchServer startIn(Scratch home, String configuration, String... javaOptions) {
    ProcessBuilder command = SluiceJar.serveCommand(home.path(), configuration, 0);
    command.command().addAll(1, List.of(javaOptions));
    return new BenchServer(home, command);
  }

  /** The configuration of {@code admin:US.shared}, in which all projects share so many places. */
  static String sharedPool(int target) {
    return """
    reservations:
      - {id: "admin:US.shared", slot_capacity: 1000000, target_job_concurrency: %s, assignees: [organizations/1]}
    """
        .formatted(target);
  }

  SluiceJar jar() {
    return jar;
  }

  URI url() {
    return jar.url();
  }

  /** Sends SIGKILL, and returns how long the next process takes from its launch until it serves. */
  Duration crashAndRestart() {
    jar.close();
    long launched = System.nanoTime();
    jar = SluiceJar.start(command);
    assertThat(jar.api().get("/readyz").status()).isEqualTo(200);
    return Duration.ofNanos(System.nanoTime() - launched);
  }

  Exposition metrics() {
    return Exposition.parse(jar.api().get("/metrics").body());
  }

  int pendingJobs() {
    return (int) metrics().sum("sluice_pending_jobs");
  }

  /** The heap in use after a full collection. */
  double liveHeapMegabytes() {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try (Child collection = Child.start(jcmd, "" + jar.child().process().pid(), "GC.run")) {
      assertThat(collection.awaitExit()).as(collection.output()).isZero();
    }
    return metrics().sum("jvm_memory_used_bytes", "area=heap") / 1e6;
  }

  @Override
  public void close() throws IOException {
    jar.child().terminate();
    jar.close();
    home.close();
  }
}
