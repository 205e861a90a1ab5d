package io.sluice.model;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The caller's span, from a W3C {@code traceparent} header, held compactly. */
public record TraceContext(long traceIdHigh, long traceIdLow, long spanId, byte flags) {
  // Versions after 00 may append fields; ff is forbidden.
  private static final Pattern HEADER =
      Pattern.compile(
          "(?!ff|00.{54})[0-9a-f]{2}-([0-9a-f]{16})([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{2})(?:-.*)?");

  /** Null for a header that is absent or malformed, which the standard says to ignore. */
  public static @Nullable TraceContext parse(@Nullable String traceparent) {
    if (traceparent == null) {
      return null;
    }
    Matcher parts = HEADER.matcher(traceparent);
    if (!parts.matches()) {
      return null;
    }
    long high = HexFormat.fromHexDigitsToLong(parts.group(1));
    long low = HexFormat.fromHexDigitsToLong(parts.group(2));
    long span = HexFormat.fromHexDigitsToLong(parts.group(3));
    byte flags = (byte) HexFormat.fromHexDigits(parts.group(4));
    return (high | low) == 0 || span == 0 ? null : new TraceContext(high, low, span, flags);
  }

  public String traceparent() {
    return "00-%016x%016x-%016x-%02x".formatted(traceIdHigh, traceIdLow, spanId, flags);
  }
}
