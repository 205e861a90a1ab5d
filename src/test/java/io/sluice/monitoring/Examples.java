package io.sluice.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The files that {@code docs/monitoring.md} gives users to copy. */
final class Examples {
  static final Path FOLDER = Path.of("docs/monitoring");

  private Examples() {}

  /** Copies one into {@code home}, with each key of {@code changes} replaced by its value. */
  static Path adapt(String name, Path home, Map<String, String> changes) throws IOException {
    String text = Files.readString(FOLDER.resolve(name));
    for (Map.Entry<String, String> change : changes.entrySet()) {
      assertThat(text).contains(change.getKey());
      text = text.replace(change.getKey(), change.getValue());
    }
    return Files.writeString(home.resolve(name), text);
  }

  /** The code blocks of a page under {@code docs/} that are in that language. */
  static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\\R(.*?)^```")
        .matcher(Files.readString(Path.of("docs", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
