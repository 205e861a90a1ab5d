package io.sluice.model;

/** Why a job ended. */
public enum EndReason {
  SUCCEEDED,
  FAILED,
  CANCELLED,
  JOB_TIMEOUT,
  QUEUE_TIMEOUT,
  RESERVATION_DELETED,
  LEASE_EXPIRED;

  /** Whether someone asked for this end: by cancelling, or by setting a job timeout. */
  public boolean isStop() {
    return this == CANCELLED || this == JOB_TIMEOUT;
  }
}
