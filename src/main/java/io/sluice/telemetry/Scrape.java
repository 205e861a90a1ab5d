package io.sluice.telemetry;

/**
 * The answer to {@code GET /metrics}.
 *
 * @param gzipped whether the body needs {@code Content-Encoding: gzip}
 */
@SuppressWarnings("ArrayRecordComponent") // Megabytes, made for one reader: not worth a copy.
public record Scrape(String contentType, boolean gzipped, byte[] body) {}
