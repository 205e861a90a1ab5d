package io.sluice.telemetry;

import io.sluice.stats.Snapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Renders a snapshot without the process's own meters. */
public final class Scrapes {
  private Scrapes() {}

  public static String text(Snapshot snapshot, String version) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    TextWriter writer = new TextWriter(out, TextFormat.PROMETHEUS);
    try {
      for (Table<?> table : MetricCatalogue.tables(version)) {
        writer.write(table, snapshot);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(StandardCharsets.UTF_8);
  }
}
