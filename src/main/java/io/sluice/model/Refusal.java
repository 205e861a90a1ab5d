package io.sluice.model;

/** A request that was turned down and changed nothing. Its message is written for the caller. */
public final class Refusal extends RuntimeException {
  /** Why, in the few classes that callers treat differently. */
  public enum Kind {
    INVALID,
    /** SQL that is wrong, or that is not supported. */
    INVALID_QUERY,
    FAILED_PRECONDITION,
    NOT_FOUND,
    DUPLICATE,
    ACCESS_DENIED,
    /** The project's queue holds as many jobs as it may. */
    QUEUE_FULL,
    /** Queueing is off and the job cannot start at once. */
    ADMISSION_DENIED,
    /**
     * A limit of the whole service, such as its memory or its disk, or one caller's share of it.
     */
    SERVICE_FULL,
    /** The service is starting or stopping; the same request may succeed later. */
    UNAVAILABLE
  }

  private static final int LONGEST_QUOTE = 80;

  private final Kind kind;
  private final String message;

  public Refusal(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
    this.message = message;
  }

  public static Refusal invalid(String message) {
    return new Refusal(Kind.INVALID, message);
  }

  public static Refusal notFound(String what) {
    return new Refusal(Kind.NOT_FOUND, "Not found: " + what);
  }

  public static Refusal duplicate(String what) {
    return new Refusal(Kind.DUPLICATE, "Already Exists: " + what);
  }

  /** Google's Java client retries if the cause has "rate" and then "limit", so say "maximum". */
  public static Refusal overQuota(String cause) {
    return new Refusal(Kind.SERVICE_FULL, "Quota exceeded: " + cause);
  }

  /** Quotes a user's text for a message: short, on one line, and with nothing unprintable. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .limit(LONGEST_QUOTE)
        .forEach(c -> {
          if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
            quoted.append("\\u%04x".formatted(c));
          } else {
            quoted.appendCodePoint(c);
          }
        });
    boolean cut = text.codePointCount(0, text.length()) > LONGEST_QUOTE;
    return quoted.append(cut ? "...\"" : "\"").toString();
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return message;
  }
}
