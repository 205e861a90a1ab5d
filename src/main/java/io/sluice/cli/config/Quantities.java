package io.sluice.cli.config;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Refusal;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and sizes as people write them, in the file and in options. */
public final class Quantities {
  private static final String NUMBER = "(\\d{1,18}(?:\\.\\d{1,9})?) ?";
  private static final Pattern TIME_PART = Pattern.compile(NUMBER + "(ms|s|m|h|d|w) ?");
  private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:([kmgt])(i)?)?b?");
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms",
          1L,
          "s",
          1_000L,
          "m",
          60_000L,
          "h",
          3_600_000L,
          "d",
          86_400_000L,
          "w",
          604_800_000L);

  /** The longest duration, which is as good as forever and still fits a count of nanoseconds. */
  public static final Duration CENTURY = Duration.ofDays(36_500);

  private Quantities() {}

  /** Reads {@code 500ms}, {@code 90s}, {@code 1h30m} or {@code 30d}. Only 0 needs no unit. */
  public static Duration duration(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    // A capital M may mean months, so it alone is not folded.
    Matcher part = TIME_PART.matcher(text.endsWith("M") ? text : text.toLowerCase(Locale.ROOT));
    BigDecimal millis = BigDecimal.ZERO;
    do {
      if (!part.lookingAt()) {
        throw invalid(
            "duration", text, "use a number and a unit, such as 500ms, 90s, 5m, 2h or 30d");
      }
      long unit = requireNonNull(MILLIS.get(part.group(2)));
      millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
      part.region(part.end(), part.regionEnd());
    } while (part.regionStart() < part.regionEnd());
    if (millis.compareTo(BigDecimal.valueOf(CENTURY.toMillis())) > 0) {
      throw invalid("duration", text, "the longest is " + CENTURY.toDays() + "d");
    }
    return Duration.ofMillis(millis.longValue());
  }

  /** Reads a number of bytes, {@code 10GB} (powers of 1,000) or {@code 10GiB} (of 1,024). */
  static long bytes(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw invalid("size", text, "use a number and a unit, such as 500MB, 10GB or 2GiB");
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    BigDecimal unit = BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024).pow(power);
    BigDecimal bytes = new BigDecimal(size.group(1)).multiply(unit);
    if (bytes.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw invalid("size", text, "it is too large");
    }
    return bytes.longValue();
  }

  private static Refusal invalid(String what, String text, String rule) {
    return Refusal.invalid("Invalid %s %s: %s.".formatted(what, Refusal.quote(text), rule));
  }
}
