package io.sluice.backend;

import io.sluice.model.JobError;
import io.sluice.model.Refusal;

/** Why one try at a query failed, in words for its client. */
public final class QueryFailure extends RuntimeException {
  /** The reason of a job that was cut off, so that what it did is not known. */
  public static final String ABORTED = "aborted";

  private final JobError error;
  private final boolean crowded;

  // No reason here may be backendError or internalError, on which Google's clients submit again.
  private QueryFailure(String reason, String message, boolean crowded) {
    super(message, null, false, false);
    this.error = new JobError(reason, storable(message));
    this.crowded = crowded;
  }

  public static QueryFailure invalidQuery(String message) {
    return new QueryFailure("invalidQuery", message, false);
  }

  public static QueryFailure of(Refusal refusal) {
    String reason = refusal.kind() == Refusal.Kind.NOT_FOUND ? "notFound" : "invalidQuery";
    return new QueryFailure(reason, refusal.getMessage(), false);
  }

  public static QueryFailure responseTooLarge(String cause) {
    return new QueryFailure("responseTooLarge", "Response too large to return: " + cause, false);
  }

  /** It ran out of something that fewer neighbours would not bring back. */
  public static QueryFailure resourcesExceeded(String cause) {
    return exceeded(cause, false);
  }

  /** It ran out of something that the running queries share, such as memory. */
  public static QueryFailure crowdedOut(String cause) {
    return exceeded(cause, true);
  }

  public static QueryFailure stopped() {
    return new QueryFailure("stopped", "Job execution was cancelled.", false);
  }

  private static QueryFailure exceeded(String cause, boolean crowded) {
    return new QueryFailure(
        "resourcesExceeded", "Resources exceeded during query execution: " + cause, crowded);
  }

  public JobError error() {
    return error;
  }

  boolean isCrowdedOut() {
    return crowded;
  }

  /** A message may quote the query's data, which can be of any length and hold anything. */
  private static String storable(String message) {
    StringBuilder text = new StringBuilder();
    message
        .codePoints()
        .limit(JobError.LONGEST_MESSAGE / 2)
        .map(c -> c == 0 || Character.getType(c) == Character.SURROGATE ? '?' : c)
        .forEach(text::appendCodePoint);
    return text.toString();
  }
}
