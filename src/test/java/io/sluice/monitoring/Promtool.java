package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Prometheus's checker of rules and configuration. */
public final class Promtool {
  private Promtool() {}

  /** Runs it on the files, and fails with its output unless it succeeds. */
  public static void passes(List<Path> files, String... arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.require("promtool").toString()));
    command.addAll(List.of(arguments));
    files.forEach(file -> command.add(file.toString()));
    try (Child promtool = Child.start(new ProcessBuilder(command))) {
      int status = promtool.awaitExit();
      assertThat(status).as(promtool.output()).isZero();
    }
  }
}
