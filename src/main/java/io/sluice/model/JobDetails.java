package io.sluice.model;

import org.jspecify.annotations.Nullable;

/**
 * What only the store keeps of a job, so that a long queue stays small in memory.
 *
 * @param requestId the client's key for repeating a submission safely
 */
public record JobDetails(Labels labels, @Nullable String requestId) {
  public static final JobDetails NONE = new JobDetails(Labels.NONE, null);

  public JobDetails {
    if (requestId != null) {
      Checks.storable("requestId", requestId, 128);
    }
  }
}
