package io.sluice.client;

import io.sluice.model.JobState;
import org.jspecify.annotations.Nullable;

/**
 * A lease as the service last described it.
 *
 * @param position 1 is next; 0 unless it waits
 * @param error why it ended without success
 */
record Lease(
    JobState state,
    boolean cancelRequested,
    @Nullable String reservationId,
    @Nullable String waitReason,
    long position,
    @Nullable String error) {

  /** Why a lease that is DONE has ended, for a person. */
  String ending() {
    return error == null ? "Somebody else finished the job." : error;
  }
}
