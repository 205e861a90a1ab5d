package io.sluice.http.jobs;

import io.sluice.model.Checks;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;

/** The forms of a TIMESTAMP cell. A client that is given the wrong one may read a wrong date. */
enum TimestampFormat {
  /** Seconds since the epoch: {@code 1.700000000123456E9}. */
  FLOAT64,
  /** Microseconds since the epoch. */
  INT64,
  ISO8601_STRING;

  private static final String UNSPECIFIED = "TIMESTAMP_OUTPUT_FORMAT_UNSPECIFIED";
  private static final DateTimeFormatter ISO =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static TimestampFormat of(Optional<String> outputFormat, boolean useInt64) {
    return outputFormat
        .filter(name -> !name.equalsIgnoreCase(UNSPECIFIED))
        .map(name -> Checks.oneOf("timestampOutputFormat", name, TimestampFormat.class))
        .orElse(useInt64 ? INT64 : FLOAT64);
  }

  String format(String micros) {
    return switch (this) {
      case INT64 -> micros;
      case FLOAT64 -> seconds(Long.parseLong(micros));
      case ISO8601_STRING ->
          ISO.format(Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS));
    };
  }

  // Not through a double, which cannot hold the microseconds of a distant year.
  private static String seconds(long micros) {
    BigDecimal seconds = BigDecimal.valueOf(micros, 6).stripTrailingZeros();
    int exponent = seconds.precision() - seconds.scale() - 1;
    BigDecimal mantissa = seconds.scaleByPowerOfTen(-exponent);
    return mantissa.setScale(Math.max(mantissa.scale(), 1)).toPlainString() + "E" + exponent;
  }
}
