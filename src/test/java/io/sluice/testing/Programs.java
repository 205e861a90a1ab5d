package io.sluice.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds what a test needs from outside. A missing thing skips the test, or fails it in CI. */
public final class Programs {
  private Programs() {}

  /** The program of that name on the PATH. */
  public static Path require(String name) {
    return require(name, List.of());
  }

  /** The program of that name on the PATH, or else in one of the folders. */
  public static Path require(String name, List<Path> folders) {
    Stream<Path> path =
        Stream.of(System.getenv("PATH").split(java.io.File.pathSeparator, -1)).map(Path::of);
    return require(
        name + " on the PATH",
        Stream.concat(path, folders.stream())
            .map(folder -> folder.resolve(name))
            .filter(Files::isExecutable)
            .findFirst());
  }

  /** A file under the folder that an environment variable names. */
  public static Path requireUnder(String variable, String relativePath) {
    return require("$" + variable + "/" + relativePath, under(variable, relativePath));
  }

  /** One of other people's files, which no one can install: without it the test always skips. */
  public static Path reference(String relativePath) {
    Optional<Path> file = under("SLUICE_REFERENCE", relativePath);
    Assumptions.assumeTrue(file.isPresent(), "This test needs $SLUICE_REFERENCE/" + relativePath);
    return file.orElseThrow();
  }

  private static Optional<Path> under(String variable, String relativePath) {
    return Optional.ofNullable(System.getenv(variable))
        .map(folder -> Path.of(folder, relativePath))
        .filter(Files::exists);
  }

  private static Path require(String what, Optional<Path> found) {
    if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError("CI lacks " + what);
    }
    Assumptions.assumeTrue(found.isPresent(), "This test needs " + what);
    return found.orElseThrow();
  }
}
