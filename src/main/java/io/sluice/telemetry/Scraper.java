package io.sluice.telemetry;

import io.sluice.stats.Snapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Renders scrapes in the format and the encoding that the client asks for. For one thread. */
final class Scraper {
  private static final Pattern QUALITY = Pattern.compile(";\\s*q=([01](?:\\.\\d*)?)?");

  private final List<Table<?>> tables;
  private final ProcessMeters meters;

  // Kept between scrapes: growing to megabytes each time would be most of their garbage.
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();

  Scraper(List<Table<?>> tables, ProcessMeters meters) {
    this.tables = tables;
    this.meters = meters;
  }

  Scrape render(Snapshot snapshot, @Nullable String accept, @Nullable String acceptEncoding) {
    double openMetrics = quality(accept, "application/openmetrics-text");
    TextFormat format =
        openMetrics > 0 && openMetrics >= quality(accept, "text/plain")
            ? TextFormat.OPEN_METRICS
            : TextFormat.PROMETHEUS;
    boolean gzip = quality(acceptEncoding, "gzip") > 0;
    body.reset();
    try (OutputStream out = gzip ? new QuickGzip(body) : body) {
      TextWriter writer = new TextWriter(out, format);
      for (Table<?> table : tables) {
        writer.write(table, snapshot);
      }
      meters.write(out, format); // Last, since it writes the line that ends OpenMetrics.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Scrape(format.contentType, gzip, body.toByteArray());
  }

  /** How much the header wants that choice by name, from 0 to 1. */
  private static double quality(@Nullable String header, String choice) {
    double best = 0;
    for (String offer : Objects.toString(header, "").toLowerCase(Locale.ROOT).split(",", -1)) {
      if (offer.strip().startsWith(choice)) {
        Matcher quality = QUALITY.matcher(offer);
        best =
            Math.max(
                best,
                quality.find() ? Double.parseDouble(Objects.toString(quality.group(1), "0")) : 1);
      }
    }
    return best;
  }

  /** A scrape repeats itself so much that the fastest level already shrinks it manifold. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
