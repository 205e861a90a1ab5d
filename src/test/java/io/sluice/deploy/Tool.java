package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The programs that {@code .ci/install-kubernetes} installs. */
final class Tool {
  private Tool() {}

  record Result(int status, String output, String errors) {
    /** The output of a run that must have succeeded. */
    String ok() {
      assertThat(status).as(errors + output).isZero();
      return output;
    }

    /** The errors of a run that must have failed. */
    String failure() {
      assertThat(status).as(output).isNotZero();
      return errors;
    }
  }

  /** Its environment is only that home folder, so it cannot find the developer's own cluster. */
  static ProcessBuilder command(String name, Path home, String... arguments) {
    Path program = Programs.requireUnder("SLUICE_TOOLS", "kubernetes/bin/" + name);
    ProcessBuilder command = new ProcessBuilder(program.toString()).directory(home.toFile());
    command.command().addAll(List.of(arguments));
    command.environment().clear();
    command.environment().put("HOME", home.toString());
    return command;
  }

  /** Runs it to its end, leaving its two streams in its working folder. */
  static Result run(ProcessBuilder command) {
    Path output = command.directory().toPath().resolve("stdout");
    Path errors = output.resolveSibling("stderr");
    try {
      Process process =
          command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
      try {
        process.onExit().orTimeout(Child.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
      } finally {
        process.destroyForcibly();
      }
      return new Result(process.exitValue(), Files.readString(output), Files.readString(errors));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a file, in a folder that need not exist yet. */
  static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
