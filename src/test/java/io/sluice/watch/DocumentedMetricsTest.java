package io.sluice.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocumentedMetricsTest {
  @Test
  void theManualListsExactlyTheMetricsThatAWatchHas() throws IOException {
    try (Rig rig = new Rig()) {
      rig.google.admin.reserve("prod", 0, "projects/alpha");
      rig.google.submit("alpha").in(Rig.PROD).start();
      rig.google.submit("alpha").in(Rig.PROD);
      rig.watch("projects: [alpha], read_timeouts: true, billing_project: payer");
      rig.run(20);

      assertThat(rig.scrape().types().keySet())
          .filteredOn(name -> name.startsWith("sluice_"))
          .containsExactlyInAnyOrderElementsOf(
              names("## Metrics", "`([a-z_]+)`").stream().map(name -> "sluice_" + name).toList());
    }
  }

  @Test
  void theManualSaysOfEveryAlertWhetherItWorks() throws IOException {
    Set<String> alerts = new TreeSet<>();
    try (Stream<Path> files = Files.list(Path.of("alerts"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        alerts.addAll(matches("alert: (\\w+)", Files.readString(file)));
      }
    }
    assertThat(names("## Alerts", "(Sluice\\w+)")).containsExactlyInAnyOrderElementsOf(alerts);
  }

  /** From the first column of that section's table. */
  private static List<String> names(String heading, String pattern) throws IOException {
    String section = Files.readString(Path.of("docs/watch.md")).split(heading + "\\R", 2)[1];
    String firstColumn = String.join(" ", matches("(?m)^\\|([^|]+)", section.split("\\R#", 2)[0]));
    return matches(pattern, firstColumn);
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
