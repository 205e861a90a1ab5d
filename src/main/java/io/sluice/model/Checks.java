package io.sluice.model;

import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The checks that the model's constructors share. Each refusal names the field and its value. */
public final class Checks {
  private Checks() {}

  public static void matches(String what, String value, Pattern pattern, String rule) {
    if (!pattern.matcher(value).matches()) {
      throw Refusal.invalid("Invalid %s %s: %s.".formatted(what, Refusal.quote(value), rule));
    }
  }

  public static void inRange(String what, long value, long least, long most) {
    if (value < least || value > most) {
      throw Refusal.invalid(
          "Invalid %s %s: it must be between %s and %s.".formatted(what, value, least, most));
    }
  }

  /** Refuses free text that is too long, or that a database would refuse or alter. */
  public static void storable(String what, String text, int longest) {
    if (text.length() > longest) {
      throw Refusal.invalid(
          "Invalid %s: it has %s characters, and the limit is %s."
              .formatted(what, text.length(), longest));
    }
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw Refusal.invalid(
          "Invalid %s: it contains a NUL character or half of a surrogate pair.".formatted(what));
    }
  }

  /** The constant of that name, in any letter case. */
  public static <E extends Enum<E>> E oneOf(String what, String name, Class<E> type) {
    E[] constants = type.getEnumConstants();
    for (E constant : constants) {
      if (constant.name().equalsIgnoreCase(name)) {
        return constant;
      }
    }
    String choices = Arrays.stream(constants).map(Enum::name).collect(Collectors.joining(", "));
    throw Refusal.invalid(
        "Invalid %s %s: it must be one of %s.".formatted(what, Refusal.quote(name), choices));
  }
}
