package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionTableTest {
  private static final Set<String> KEYWORDS = Set.of("NOT", "LIKE", "BETWEEN", "INTERVAL");

  private static List<String> functions() throws IOException {
    StringBuilder table = new StringBuilder();
    try (Stream<Path> files = Files.list(Path.of("src/main/resources/io/sluice/sql/terms"))) {
      for (Path file : files.toList()) {
        table.append(Files.readString(file)).append('\n');
      }
    }
    return Pattern.compile("(?m)^([^#@\\s][^(\\n]*)\\(")
        .matcher(table)
        .results()
        .flatMap(definition -> Stream.of(definition.group(1).split(", ")))
        .filter(name -> name.matches("\\w+") && !KEYWORDS.contains(name))
        .distinct()
        .toList();
  }

  @Test
  void theManualListsExactlyTheFunctionsThatExist() throws IOException {
    String section =
        Files.readString(Path.of("docs/sql.md")).split("## Functions", 2)[1].split("\n## ", 2)[0];
    String table =
        section.lines().filter(line -> line.startsWith("|")).collect(Collectors.joining());

    assertThat(Pattern.compile("`(\\w+)`").matcher(table).results().map(name -> name.group(1)))
        .containsExactlyInAnyOrderElementsOf(functions());
  }

  @Test
  void everyFunctionHasACaseWithItsAnswer() throws Exception {
    String cases =
        AnswersTest.cases().stream().map(AnswersTest.Case::query).collect(Collectors.joining(" "));

    assertThat(functions())
        .filteredOn(name -> !Pattern.compile("\\b" + name + "\\(").matcher(cases).find())
        .isEmpty();
  }
}
