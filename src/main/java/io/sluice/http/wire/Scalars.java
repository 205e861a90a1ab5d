package io.sluice.http.wire;

import io.sluice.model.Refusal;

/** Numbers and booleans that arrive as text. */
final class Scalars {
  static final String INTEGER = "a whole number that fits in 64 bits";
  static final String FLAG = "true or false";

  private Scalars() {}

  static long integer(String what, String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw mustBe(what, Refusal.quote(text), INTEGER);
    }
  }

  static boolean flag(String what, String text) {
    boolean on = text.equalsIgnoreCase("true");
    if (!on && !text.equalsIgnoreCase("false")) {
      throw mustBe(what, Refusal.quote(text), FLAG);
    }
    return on;
  }

  static Refusal mustBe(String what, String found, String expected) {
    return Refusal.invalid("Invalid %s: it must be %s, not %s.".formatted(what, expected, found));
  }
}
