package io.sluice.model;

import org.jspecify.annotations.Nullable;

/**
 * What only the store keeps of a job, so that a long queue stays small in memory.
 *
 * @param requestId the client's key for repeating a submission safely
 * @param query null for a lease
 */
public record JobDetails(Labels labels, @Nullable String requestId, @Nullable QueryDetails query) {
  public static final JobDetails NONE = ofLease(Labels.NONE);

  public static JobDetails ofLease(Labels labels) {
    return new JobDetails(labels, null, null);
  }

  public JobDetails {
    if (requestId != null) {
      Checks.storable("requestId", requestId, 128);
    }
  }

  public JobDetails withRequestId(@Nullable String id) {
    return id == null ? this : new JobDetails(labels, id, query);
  }
}
