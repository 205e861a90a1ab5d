package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.QueryParameter;
import io.sluice.model.SqlType.Scalar;
import io.sluice.model.SqlValue;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the files in {@code answers/}. A case is {@code query => BigQuery's answer}, continued on
 * indented lines; a query that does not start with SELECT or WITH is a select list. Rows are
 * divided by {@code |}. After {@code error:} or {@code refused:} stands a part of the message.
 */
class AnswersTest {
  record Case(String file, String query, String expected) {}

  static List<Case> cases() throws IOException, URISyntaxException {
    List<Case> cases = new ArrayList<>();
    try (Stream<Path> files =
        Files.list(Path.of(AnswersTest.class.getResource("answers").toURI()))) {
      for (Path file : files.sorted().toList()) {
        for (String entry : Files.readString(file).split("\\R(?! )", -1)) {
          if (!entry.isBlank() && !entry.startsWith("#")) {
            int arrow = entry.lastIndexOf(" => ");
            String query = entry.substring(0, arrow).strip();
            cases.add(
                new Case(
                    file.getFileName().toString(),
                    query.matches("(?s)(SELECT|WITH)\\b.*") ? query : "SELECT " + query,
                    entry.substring(arrow + 4).replaceAll("\\R +", " ")));
          }
        }
      }
    }
    return cases;
  }

  @TestFactory
  Stream<DynamicTest> queriesGiveBigQuerysAnswers() throws Exception {
    return cases().stream()
        .map(c -> DynamicTest.dynamicTest(c.file + ": " + c.query, () -> check(c)));
  }

  /** Without an ORDER BY at the query's end, any order of rows is right. */
  static List<String> rows(String query, String answer) {
    Stream<String> rows = Stream.of(answer.split(" \\| "));
    return (query.matches("(?s).*ORDER BY(?:[^()]|\\([^()]*\\))*") ? rows : rows.sorted()).toList();
  }

  private static void check(Case c) {
    String answer =
        Warehouse.answer(
            c.query,
            new QueryParameter("state", Scalar.STRING, new SqlValue.Scalar("DONE")),
            new QueryParameter("min_ms", Scalar.INT64, new SqlValue.Scalar("1000")));
    Matcher failure = Pattern.compile("(error:|refused:) (.+)").matcher(c.expected);
    if (failure.matches()) {
      assertThat(answer).as(c.query).startsWith(failure.group(1)).contains(failure.group(2));
    } else {
      assertThat(rows(c.query, answer)).as(c.query).isEqualTo(rows(c.query, c.expected));
    }
  }
}
