package io.sluice.bench;

import io.sluice.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder under {@code target}, since a temporary one may be in memory. Closing deletes it. */
record Scratch(Path path) implements AutoCloseable {
  static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory(Path.of("target"), "bench").toAbsolutePath());
  }

  /** The data folder of a server whose home this is. */
  Path data() {
    return path.resolve("data");
  }

  @Override
  public void close() throws IOException {
    Folders.delete(path);
  }
}
