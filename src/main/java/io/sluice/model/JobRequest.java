package io.sluice.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What admission needs to know of a job. The rest travels as {@link JobDetails}.
 *
 * @param leaseTtlMs how long a lease's holder may be silent; 0 for a query
 * @param jobTimeoutMs how long the job may exist, waiting included; 0 for no limit
 */
public record JobRequest(
    JobKey key,
    Location location,
    JobKind kind,
    Priority priority,
    long leaseTtlMs,
    long jobTimeoutMs,
    @Nullable TraceContext trace) {
  public static final long DEFAULT_LEASE_TTL_MS = 60_000;
  public static final long LONGEST_LEASE_TTL_MS = Duration.ofDays(1).toMillis();
  private static final long LONGEST_JOB_TIMEOUT_MS = Duration.ofDays(3650).toMillis();

  public JobRequest {
    if (kind == JobKind.LEASE) {
      Checks.inRange("ttlMs", leaseTtlMs, 1, LONGEST_LEASE_TTL_MS);
    }
    Checks.inRange("jobTimeoutMs", jobTimeoutMs, 0, LONGEST_JOB_TIMEOUT_MS);
  }

  /** The job's name in BigQuery's messages: {@code alpha:US.job1}. */
  public String qualifiedId() {
    return regionalProject() + "." + key.id();
  }

  public RegionalProject regionalProject() {
    return new RegionalProject(key.project(), location);
  }
}
