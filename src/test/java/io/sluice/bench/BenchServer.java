package io.sluice.bench;

import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The jar on a fresh data folder under {@code target}, since a temporary one may be in memory. */
record BenchServer(SluiceJar jar, Path home) implements AutoCloseable {
  static BenchServer start(String configuration) throws IOException {
    Path home = Files.createTempDirectory(Path.of("target"), "bench").toAbsolutePath();
    return new BenchServer(SluiceJar.serve(home, configuration), home);
  }

  URI url() {
    return jar.url();
  }

  @Override
  public void close() throws IOException {
    jar.child().terminate();
    jar.close();
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
