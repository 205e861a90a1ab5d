package io.sluice.backend;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The drivers of SQLite and DuckDB unpack 70 MB into the temporary folder, and remove it only at an
 * orderly exit. A library that is loaded needs no name, so a crash need leave nothing there.
 */
final class NativeLibraries {
  private static final Path MAPPINGS = Path.of("/proc/self/maps");
  private static final Pattern UNPACKED =
      Pattern.compile("(?m)/.*/(libduckdb_java\\d+|sqlite-[^/]+-libsqlitejdbc)\\.so$");

  private NativeLibraries() {}

  /** Removes the files of those that this process has loaded, where the system lists them. */
  static void unlinkLoaded() {
    try {
      Matcher library = UNPACKED.matcher(Files.readString(MAPPINGS));
      while (library.find()) {
        Files.deleteIfExists(Path.of(library.group()));
        Files.deleteIfExists(Path.of(library.group() + ".lck"));
      }
    } catch (IOException notOnLinux) {
      // They still go at an orderly exit.
    }
  }
}
