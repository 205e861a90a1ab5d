package io.sluice.model;

/**
 * Why a job did not succeed, as clients read it.
 *
 * @param reason one word that programs test, such as {@code timeout} or {@code stopped}
 */
public record JobError(String reason, String message) {
  public static final int LONGEST_MESSAGE = 4096;

  public JobError {
    Checks.storable("error message", message, LONGEST_MESSAGE);
  }

  /** The failure of a statement that was refused when it came to run, and where in the text. */
  public static JobError of(Refusal refusal, String where) {
    String reason =
        switch (refusal.kind()) {
          case NOT_FOUND -> "notFound";
          case DUPLICATE -> "duplicate";
          case ACCESS_DENIED -> "accessDenied";
          case QUEUE_FULL, SERVICE_FULL -> "quotaExceeded";
          case ADMISSION_DENIED, UNAVAILABLE -> "resourcesExceeded";
          case INVALID, INVALID_QUERY, FAILED_PRECONDITION -> "invalidQuery";
        };
    return new JobError(reason, refusal.getMessage() + where);
  }

  /** The failure that a lease's holder reports. */
  public static JobError reported(String message) {
    return new JobError("failed", message);
  }
}
