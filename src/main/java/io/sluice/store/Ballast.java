package io.sluice.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is given up at a start on a full disk, since even starting has to write. */
final class Ballast {
  // The write-ahead log's usual size, and as much again.
  private static final int BYTES = 8 << 20;
  private static final long TAKEN_FROM_FREE_BYTES = 128L << 20;

  private Ballast() {}

  static void adjust(Path file, long freeBytes) throws IOException {
    if (freeBytes < BYTES) {
      Files.deleteIfExists(file);
    } else if (freeBytes > TAKEN_FROM_FREE_BYTES && file.toFile().length() < BYTES) {
      Files.write(file, new byte[BYTES]);
    }
  }
}
