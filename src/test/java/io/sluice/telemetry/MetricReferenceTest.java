package io.sluice.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricReferenceTest {
  @Test
  void theManualListsExactlyTheCatalogue() throws IOException {
    List<String> documented =
        Files.readAllLines(Path.of("docs/metrics.md")).stream()
            .filter(line -> line.startsWith("| `sluice_"))
            .toList();

    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            MetricCatalogue.tables("any").stream().flatMap(MetricReferenceTest::rows).toList());
  }

  static <T> Stream<String> rows(Table<T> table) {
    String shared =
        String.join(", ", table.scope().labels()).replace("region, pool_type, pool", "P");
    return table.families().stream()
        .map(family -> {
          Family.Header header = family.header();
          String values =
              family.columns().stream()
                  .map(column -> "`" + column.labelValue() + "`")
                  .collect(Collectors.joining(", "));
          return "| `%s` | %s | %s | %s |"
              .formatted(
                  header.name(),
                  Scope.labelValue(header.type()),
                  header.label() == null ? shared : shared + ", " + header.label(),
                  header.label() == null
                      ? header.help()
                      : "%s `%s` is one of %s.".formatted(header.help(), header.label(), values));
        });
  }
}
