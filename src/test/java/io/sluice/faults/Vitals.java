package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a running jar holds of the machine, read from outside. Linux only. */
record Vitals(SluiceJar sluice) {
  /** Live objects, after a full collection. */
  long heapBytes() {
    return number(histogram(), "Total +\\d+ +(\\d+)");
  }

  /** How many objects of a class are alive, after a full collection. */
  Map<String, Long> instances() {
    return Pattern.compile("\\d+: +(\\d+) +\\d+ +(\\S+)")
        .matcher(histogram())
        .results()
        .collect(
            Collectors.toMap(row -> row.group(2), row -> Long.valueOf(row.group(1)), Long::sum));
  }

  long residentBytes() throws IOException {
    return 1024 * number(Files.readString(proc("status")), "VmRSS:\\s+(\\d+)");
  }

  long threads() throws IOException {
    return number(Files.readString(proc("status")), "Threads:\\s+(\\d+)");
  }

  long openFiles() throws IOException {
    try (Stream<Path> files = Files.list(proc("fd"))) {
      return files.count();
    }
  }

  Exposition scrape() {
    return Exposition.parse(sluice.api().get("/metrics").body());
  }

  /** The size of a folder in which files come and go. */
  static long bytesIn(java.io.File file) {
    java.io.File[] inside = file.listFiles();
    return inside == null ? file.length() : Stream.of(inside).mapToLong(Vitals::bytesIn).sum();
  }

  private String histogram() {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try (Child child = Child.start(jcmd, pid(), "GC.class_histogram")) {
      assertThat(child.awaitExit()).as(child.output()).isZero();
      return child.output();
    }
  }

  private Path proc(String name) {
    return Path.of("/proc", pid(), name);
  }

  private String pid() {
    return Long.toString(sluice.child().process().pid());
  }

  private static long number(String text, String pattern) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as("%s in %s", pattern, text).isTrue();
    return Long.parseLong(match.group(1));
  }
}
