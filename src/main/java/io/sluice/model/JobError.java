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

  /** The failure that a lease's holder reports. */
  public static JobError reported(String message) {
    return new JobError("failed", message);
  }
}
