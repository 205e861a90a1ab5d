package io.sluice.model;

import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/** The job ids that Sluice makes: {@code job_}, the time in hexadecimal, and 64 random bits. */
public final class GeneratedIds {
  private static final String PREFIX = "job_";
  private static final int TIME_DIGITS = 11;
  private static final int LENGTH = PREFIX.length() + TIME_DIGITS + 16;
  private static final HexFormat HEX = HexFormat.of();

  private GeneratedIds() {}

  public static String next(long now) {
    return of(now, ThreadLocalRandom.current().nextLong());
  }

  public static String of(long time, long bits) {
    return PREFIX + HEX.toHexDigits(time, TIME_DIGITS) + HEX.toHexDigits(bits);
  }

  /** The time in an id of this form; empty for any other id. */
  public static OptionalLong timeOf(String id) {
    if (id.length() != LENGTH || !id.startsWith(PREFIX)) {
      return OptionalLong.empty();
    }
    int end = PREFIX.length() + TIME_DIGITS;
    for (int i = PREFIX.length(); i < end; i++) {
      if (!HexFormat.isHexDigit(id.charAt(i))) {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(HexFormat.fromHexDigitsToLong(id, PREFIX.length(), end));
  }
}
