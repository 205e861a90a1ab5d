package io.sluice.backend;

import io.sluice.model.JobError;
import io.sluice.model.Refusal;

/** Why one try at a query failed, in words for its client. */
public final class QueryFailure extends RuntimeException {
  /** The reason of a job that was cut off, so that what it did is not known. */
  public static final String ABORTED = "aborted";

  /** What part its neighbours played. */
  private enum Crowd {
    NONE,
    WHILE_RUNNING,
    BEFORE_RUNNING
  }

  private final JobError error;
  private final Crowd crowd;

  // No reason here may be backendError or internalError, on which Google's clients submit again.
  private QueryFailure(String reason, String message, Crowd crowd) {
    super(message, null, false, false);
    this.error = new JobError(reason, storable(message));
    this.crowd = crowd;
  }

  public static QueryFailure invalidQuery(String message) {
    return new QueryFailure("invalidQuery", message, Crowd.NONE);
  }

  public static QueryFailure of(Refusal refusal) {
    String reason = refusal.kind() == Refusal.Kind.NOT_FOUND ? "notFound" : "invalidQuery";
    return new QueryFailure(reason, refusal.getMessage(), Crowd.NONE);
  }

  public static QueryFailure responseTooLarge(String cause) {
    return new QueryFailure(
        "responseTooLarge", "Response too large to return: " + cause, Crowd.NONE);
  }

  /** It ran out of something that fewer neighbours would not bring back. */
  public static QueryFailure resourcesExceeded(String cause) {
    return exceeded(cause, Crowd.NONE);
  }

  /** It ran out of something that the running queries share, such as memory. */
  public static QueryFailure crowdedOut(String cause) {
    return exceeded(cause, Crowd.WHILE_RUNNING);
  }

  /** Its neighbours hold all the connections, so it has not begun. */
  public static QueryFailure turnedAway(String cause) {
    return exceeded(cause, Crowd.BEFORE_RUNNING);
  }

  /** The backend was out of reach, and the query has changed nothing. */
  public static QueryFailure unavailable(String message) {
    return new QueryFailure("backendUnavailable", message, Crowd.NONE);
  }

  /** The statement may have taken effect. */
  public static QueryFailure aborted(String message) {
    return new QueryFailure(ABORTED, message, Crowd.NONE);
  }

  /** The configuration changed while the job waited. */
  public static QueryFailure forAnotherBackend() {
    return invalidQuery("This query was accepted for another backend.");
  }

  public static QueryFailure stopped() {
    return new QueryFailure("stopped", "Job execution was cancelled.", Crowd.NONE);
  }

  private static QueryFailure exceeded(String cause, Crowd crowd) {
    return new QueryFailure(
        "resourcesExceeded", "Resources exceeded during query execution: " + cause, crowd);
  }

  public JobError error() {
    return error;
  }

  boolean isCrowdedOut() {
    return crowd != Crowd.NONE;
  }

  boolean hasNotBegun() {
    return crowd == Crowd.BEFORE_RUNNING;
  }

  /** The failure as it reads once the query has been cancelled, which may well have caused it. */
  QueryFailure afterCancellation() {
    return error.reason().equals(ABORTED) ? this : stopped();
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
