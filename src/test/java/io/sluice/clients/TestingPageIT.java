package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of {@code docs/testing.md}, and expects the output that the page shows. */
class TestingPageIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```");
  private static final String PROMPT = "$ ";

  private SluiceJar sluice;

  @AfterEach
  void stop() {
    if (sluice != null) {
      sluice.close();
    }
  }

  @TestFactory
  Stream<DynamicTest> eachExamplePrintsWhatThePageShows(@TempDir Path home) throws IOException {
    Path curl = Programs.require("curl");
    String page = Files.readString(Path.of("docs/testing.md"));
    sluice = SluiceJar.serve(home, blocks(page, "yaml").get(0));
    Sandbox sandbox = new Sandbox(sluice.url(), home);
    String functions =
        blocks(page, "bash").get(0).replace("http://127.0.0.1:9470", sluice.url().toString());
    List<String> examples = blocks(page, "console");
    assertThat(examples).hasSizeGreaterThanOrEqualTo(4);

    return examples.stream()
        .map(example -> {
          Map<Boolean, List<String>> lines =
              example.lines().collect(Collectors.partitioningBy(line -> line.startsWith(PROMPT)));
          String script =
              functions + String.join("\n", lines.get(true)).replaceAll("(?m)^\\$ ", "");
          Map<String, String> path = Map.of("PATH", curl.getParent() + ":/usr/bin:/bin");
          return DynamicTest.dynamicTest(
              lines.get(true).get(0),
              () ->
                  assertThat(
                          Sandbox.Exit.of(sandbox.start(List.of("bash", "-c", script), path))
                              .ok()
                              .lines())
                      .containsExactlyElementsOf(lines.get(false)));
        });
  }

  private static List<String> blocks(String page, String language) {
    return BLOCK
        .matcher(page)
        .results()
        .filter(block -> block.group(1).equals(language))
        .map(block -> block.group(2))
        .toList();
  }
}
