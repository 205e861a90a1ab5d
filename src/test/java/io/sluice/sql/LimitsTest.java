package io.sluice.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
  /** A pattern with a {@code #} for what it encloses, and the value at the core. */
  private static String nest(String pattern, int levels) {
    int hole = pattern.indexOf('#');
    return "SELECT "
        + pattern.substring(0, hole).repeat(levels)
        + "1"
        + pattern.substring(hole + 1).repeat(levels);
  }

  private static String numbered(String pattern, String separator, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("#", "" + i).replace("@", "" + (i + 1)))
        .collect(Collectors.joining(separator));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(#)",
        "ABS(#)",
        "(SELECT #)",
        "* FROM (SELECT #)",
        "NULLIF(#, 2)",
        "CASE # WHEN 1 THEN 1 WHEN 2 THEN 2 END",
        "- #"
      })
  void twoHundredLevelsRunAndMoreAreRefused(String pattern) {
    assertThat(Warehouse.answer(nest(pattern, 200))).isEqualTo("1");
    assertThat(Warehouse.answer(nest(pattern, 202))).contains("the limit is 200 levels");
    assertThat(Warehouse.answer(nest(pattern, 20_000))).contains("the limit is 200 levels");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SAFE_DIVIDE(#, 1.5)",
        "ROUND(#, 2)",
        "[1, 1][OFFSET(#)]",
        "CAST(CAST(# AS STRING) AS FLOAT64)",
        "IF(# BETWEEN 0.5 AND 2, 1, 2)"
      })
  void templatesThatRepeatAnArgumentGrowOnlyWithTheText(String pattern) {
    int half = Translator.translate(nest(pattern, 40), Warehouse.context()).sql().length();

    assertThat(Translator.translate(nest(pattern, 80), Warehouse.context()).sql())
        .hasSizeLessThan(half * 3);
  }

  @Test
  void longFlatChainsRun() {
    assertThat(Warehouse.answer("SELECT " + "1 + ".repeat(10_000) + "1")).isEqualTo("10001");
    assertThat(Warehouse.answer("SELECT LENGTH(CONCAT(" + "'a', ".repeat(1000) + "'a'))"))
        .isEqualTo("1001");
    assertThat(Warehouse.answer("SELECT 9999 IN (" + numbered("#", ", ", 10_000) + ")"))
        .isEqualTo("true");
    assertThat(Warehouse.answer("SELECT " + numbered("# = 999", " OR ", 1000))).isEqualTo("true");
    assertThat(
            Warehouse.answer(
                "SELECT COUNT(*) FROM (" + numbered("SELECT #", " UNION ALL ", 300) + ")"))
        .isEqualTo("300");
  }

  @Test
  void whatWouldGrowWithoutBoundIsRefused() {
    String doubling =
        "WITH a0 AS (SELECT 1 x), " + numbered("a@ AS (SELECT % FROM a#)", ", ", 60) + " SELECT 1";
    List<String> queries =
        List.of(
            "SELECT " + "1 + 1 - ".repeat(50_000) + "1",
            "SELECT 1" + " IS NULL".repeat(100_000),
            "SELECT x" + ".x".repeat(100_000),
            "SELECT 1 FROM orders" + numbered(", orders t#", "", 5000),
            numbered("SELECT #", " UNION ALL ", 5000),
            doubling.replace("%", "*, *"),
            doubling.replace("%", "STRUCT(x, x) x"),
            nest("(SELECT # AS a ORDER BY a + a)", 60),
            nest("(SELECT MIN(x + #) FROM UNNEST([1.5]) x)", 60));

    assertThat(queries)
        .map(Warehouse::answer)
        .allSatisfy(answer -> assertThat(answer).startsWith("refused: The query is too complex"));
  }

  @Test
  void aMegabyteOfTextRunsAndMoreIsRefused() {
    String query = "SELECT LENGTH('" + "é".repeat((1 << 19) - 9) + "a')";

    assertThat(Warehouse.answer(query)).isEqualTo("524280");
    assertThat(Warehouse.answer(query + " ")).contains("the limit is 1 MB");
  }
}
