package io.sluice.cli;

import io.sluice.model.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A new folder that only this user can read. Closing it removes it. */
record TemporaryFolder(Path path) implements AutoCloseable {
  static TemporaryFolder create() {
    try {
      return new TemporaryFolder(Files.createTempDirectory("sluice-"));
    } catch (IOException e) {
      throw Refusal.invalid(
          "Cannot create a temporary folder in %s: set java.io.tmpdir to a writable folder."
              .formatted(System.getProperty("java.io.tmpdir")));
    }
  }

  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.getLogger(TemporaryFolder.class.getName())
          .log(System.Logger.Level.WARNING, "Cannot remove " + path, e);
    }
  }
}
