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

/** Renders scrapes in the format and the encoding that the client asks for. */
final class Scraper {
  private static final Pattern ZERO_QUALITY = Pattern.compile(";\\s*q=0(\\.0*)?\\s*(;|$)");

  private static final String TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final String OPEN_METRICS =
      "application/openmetrics-text; version=1.0.0; charset=utf-8";

  private final List<Table<?>> tables;
  private final ProcessMeters meters;

  Scraper(List<Table<?>> tables, ProcessMeters meters) {
    this.tables = tables;
    this.meters = meters;
  }

  Scrape render(Snapshot snapshot, @Nullable String accept, @Nullable String acceptEncoding) {
    String format = offers(accept, "application/openmetrics-text") ? OPEN_METRICS : TEXT;
    boolean gzip = offers(acceptEncoding, "gzip");
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream out = gzip ? new QuickGzip(body) : body) {
      meters.write(out, format, new QueueCollector(tables, snapshot));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Scrape(format, gzip, body.toByteArray());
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
