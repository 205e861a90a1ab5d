package io.sluice.client;

import java.util.ArrayList;
import java.util.List;

/** Small scripts for what the JDK cannot do with processes. */
final class Shell {
  private Shell() {}

  /** The arguments are {@code $1} and so on: they are never part of the script's text. */
  static ProcessBuilder script(String text, String... arguments) {
    List<String> command = new ArrayList<>(commandFor(text));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD);
  }

  static List<String> commandFor(String text) {
    return List.of("/bin/sh", "-c", text, "sluice");
  }
}
