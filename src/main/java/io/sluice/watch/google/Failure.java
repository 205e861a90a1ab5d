package io.sluice.watch.google;

import io.sluice.stats.Coverage;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A call that brought no usable answer. Its message is for the log. */
public final class Failure extends RuntimeException {
  private static final int LONGEST_MESSAGE = 400;
  private static final Pattern RATE = Pattern.compile("rateLimitExceeded|quotaExceeded");

  private final Coverage.ErrorReason reason;
  private final String message;
  private final long retryAfterMs;

  public Failure(Coverage.ErrorReason reason, String message) {
    this(reason, message, 0);
  }

  private Failure(Coverage.ErrorReason reason, String message, long retryAfterMs) {
    super(message, null, false, false);
    this.reason = reason;
    this.message = message;
    this.retryAfterMs = retryAfterMs;
  }

  public static Failure invalid(String message) {
    return new Failure(Coverage.ErrorReason.INVALID, message);
  }

  /** Reads Google's error body, which a proxy's answer may lack. */
  static Failure of(int status, JsonNode body, long retryAfterMs) {
    String word = body.at("/error/errors/0/reason").asString("");
    Coverage.ErrorReason reason =
        switch (status) {
          case 401 -> Coverage.ErrorReason.UNAUTHENTICATED;
          case 403 ->
              RATE.matcher(word).matches()
                  ? Coverage.ErrorReason.RATE_LIMITED
                  : Coverage.ErrorReason.PERMISSION_DENIED;
          case 404 -> Coverage.ErrorReason.NOT_FOUND;
          case 429 -> Coverage.ErrorReason.RATE_LIMITED;
          default ->
              status >= 500 ? Coverage.ErrorReason.UNAVAILABLE : Coverage.ErrorReason.INVALID;
        };
    String said = body.at("/error/message").asString("");
    return new Failure(reason, "HTTP %s %s".formatted(status, said).strip(), retryAfterMs);
  }

  /** The same failure, short and without that text, which a server may have echoed. */
  Failure hiding(String secret) {
    String safe = message.replace(secret, "[token]");
    return new Failure(
        reason, safe.substring(0, Math.min(safe.length(), LONGEST_MESSAGE)), retryAfterMs);
  }

  public Coverage.ErrorReason reason() {
    return reason;
  }

  /** How long the server asked us to stay away; 0 if it did not. */
  public long retryAfterMs() {
    return retryAfterMs;
  }

  @Override
  public String getMessage() {
    return message;
  }
}
