package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the scripts that specify admission. A line of {@code ==} and a title begins a story on a
 * fresh engine. Each paragraph has commands ({@link ScriptedEngine}) and then, after {@code ----},
 * all that they must print ({@link Transcript}); without that part they must print nothing.
 */
class ScriptTest {
  @TestFactory
  Stream<DynamicTest> stories() throws IOException, URISyntaxException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> scripts = Files.list(Path.of(getClass().getResource("scripts").toURI()))) {
      for (Path script : scripts.sorted().toList()) {
        Pattern.compile("(?m)^== ")
            .splitAsStream(Files.readString(script))
            .filter(story -> !story.isEmpty())
            .forEach(story -> {
              String[] titleAndBody = story.split("\\R", 2);
              String name = script.getFileName() + ": " + titleAndBody[0];
              tests.add(DynamicTest.dynamicTest(name, () -> run(name, titleAndBody[1])));
            });
      }
    }
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }

  private static void run(String name, String story) {
    ScriptedEngine engine = new ScriptedEngine();
    for (String paragraph : story.split("\\R\\R", -1)) {
      List<String> lines =
          paragraph.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
      List<String> commands = lines.stream().takeWhile(line -> !line.equals("----")).toList();
      List<String> expected = lines.stream().skip(commands.size() + 1L).toList();
      assertThat(String.join("\n", engine.run(commands)))
          .as("%s%n%s%n", name, String.join("\n", commands))
          .isEqualTo(String.join("\n", expected));
    }
  }
}
