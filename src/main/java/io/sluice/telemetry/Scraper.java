package io.sluice.telemetry;

import io.sluice.stats.Snapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Renders scrapes in the format and the encoding that the client asks for. For one thread. */
final class Scraper {
  private static final Pattern ZERO_QUALITY = Pattern.compile(";\\s*q=0(\\.0*)?\\s*(;|$)");

  private final List<Table<?>> tables;
  private final ProcessMeters meters;

  // Kept between scrapes: growing to megabytes each time would be most of their garbage.
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();

  Scraper(List<Table<?>> tables, ProcessMeters meters) {
    this.tables = tables;
    this.meters = meters;
  }

  Scrape render(Snapshot snapshot, @Nullable String accept, @Nullable String acceptEncoding) {
    TextFormat format =
        offers(accept, "application/openmetrics-text")
            ? TextFormat.OPEN_METRICS
            : TextFormat.PROMETHEUS;
    boolean gzip = offers(acceptEncoding, "gzip");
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

  private static boolean offers(@Nullable String header, String choice) {
    return header != null
        && Stream.of(header.toLowerCase(Locale.ROOT).split(",", -1))
            .anyMatch(
                offer -> offer.strip().startsWith(choice) && !ZERO_QUALITY.matcher(offer).find());
  }

  /** A scrape repeats itself so much that the fastest level already shrinks it manifold. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 1 << 16);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
