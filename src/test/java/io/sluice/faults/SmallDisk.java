package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Assumptions;

/**
 * A real file system of a few hundred megabytes. Where none can be mounted, the test is skipped.
 */
record SmallDisk(Path folder) implements AutoCloseable {
  static final long MIB = 1 << 20;

  static SmallDisk mount(Path folder, long bytes) throws IOException {
    Files.createDirectories(folder);
    try (Child mount =
        Child.start(
            "sh",
            "-c",
            "mount -t tmpfs -o size=$1 tmpfs \"$2\"",
            "sh",
            "" + bytes,
            folder.toString())) {
      Assumptions.assumeTrue(
          mount.awaitExit() == 0, "This test must mount a tmpfs: " + mount.output());
    }
    return new SmallDisk(folder);
  }

  long freeBytes() {
    return folder.toFile().getUsableSpace();
  }

  /** Someone else takes all but that much. */
  void fillUpTo(long freeBytes) throws IOException {
    byte[] block = new byte[4096];
    try (OutputStream out =
        Files.newOutputStream(filler(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      while (freeBytes() > freeBytes) {
        out.write(block);
      }
    } catch (IOException e) {
      assertThat(e).as("the service took the last block first").hasMessageContaining("No space");
    }
  }

  void clear() throws IOException {
    Files.delete(filler());
  }

  private Path filler() {
    return folder.resolve("filler");
  }

  @Override
  public void close() {
    try (Child umount = Child.start("umount", folder.toString())) {
      assertThat(umount.awaitExit()).as(umount.output()).isZero();
    }
  }
}
