package io.sluice.sql.syntax;

import io.sluice.model.Refusal;
import java.util.function.Supplier;

/** A {@link Refusal} on its way out. Code that does not know the offset leaves it to a caller. */
public final class Mistake extends RuntimeException {
  private static final int NOWHERE = -1;
  private static final int LONGEST_MESSAGE = 1000;

  private final Refusal.Kind kind;
  private final String message;
  private final int offset;

  public Mistake(String message) {
    this(NOWHERE, message);
  }

  public Mistake(int offset, String message) {
    this(Refusal.Kind.INVALID_QUERY, offset, message);
  }

  public Mistake(Refusal.Kind kind, int offset, String message) {
    super(message, null, false, false);
    this.kind = kind;
    this.message = message;
    this.offset = offset;
  }

  public static Mistake unsupported(int offset, String what) {
    return new Mistake(offset, what + " is not supported");
  }

  public static Mistake unsupported(String what) {
    return unsupported(NOWHERE, what);
  }

  /** Gives an offset to whatever the work, or a constructor of the model, refuses without one. */
  public static <T> T locating(int offset, Supplier<T> work) {
    try {
      return work.get();
    } catch (Mistake mistake) {
      throw mistake.orAt(offset);
    } catch (Refusal refusal) {
      if (refusal.kind() == Refusal.Kind.ACCESS_DENIED) {
        throw refusal;
      }
      throw new Mistake(offset, refusal.getMessage().replaceFirst("\\.$", ""));
    }
  }

  public Mistake orAt(int fallback) {
    return offset == NOWHERE ? new Mistake(kind, fallback, message) : this;
  }

  public Refusal refusal(String text) {
    // Names and types in a message are the user's, so they may be long or unprintable.
    StringBuilder shown = new StringBuilder();
    message
        .codePoints()
        .limit(LONGEST_MESSAGE)
        .forEach(c ->
            shown.appendCodePoint(
                Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE
                    ? ' '
                    : c));
    if (offset != NOWHERE) {
      shown.append(" at ").append(Position.START.advance(text, 0, offset));
    }
    return new Refusal(kind, shown.toString());
  }
}
