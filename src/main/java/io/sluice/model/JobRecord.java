package io.sluice.model;

import java.util.UUID;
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

  /**
   * The name of its stored result, if it has one. Each try has its own: an instance that lost the
   * lead may hold the rows of an earlier try, which must not pass for those of the one that
   * counted.
   */
  public @Nullable UUID resultId() {
    UUID first = details.query() == null ? null : details.query().resultId();
    Progress.Running run = status.run();
    return first == null || run == null
        ? first
        : new UUID(
            first.getMostSignificantBits(), first.getLeastSignificantBits() + run.tries() - 1);
  }
}
