package io.sluice.model;

import org.jspecify.annotations.Nullable;

/**
 * A job with what only the store keeps of it.
 *
 * @param affectedRows how many rows its DML changed, where that has been looked up and is known
 */
public record JobRecord(JobStatus status, JobDetails details, @Nullable Long affectedRows) {
  public JobRecord(JobStatus status, JobDetails details) {
    this(status, details, null);
  }
}
