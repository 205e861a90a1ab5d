package io.sluice.query;

import io.sluice.model.Column;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobPage;
import io.sluice.model.JobRecord;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.model.ResultPage;
import io.sluice.model.TraceContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What BigQuery's jobs API asks of the service. Leases can be read, listed and cancelled here too.
 * Safe to call from any thread, and never blocks; a future fails with a {@link Refusal}.
 */
public interface Queries {
  /**
   * A query as a client sends it.
   *
   * @param jobId null to have one generated
   * @param location null for the one that the statement names, or else the default
   * @param jobTimeoutMs 0 for none
   * @param requestId within 15 minutes, the same one gives the same job again
   */
  record Submission(
      ProjectId project,
      @Nullable String jobId,
      @Nullable Location location,
      Priority priority,
      long jobTimeoutMs,
      Labels labels,
      @Nullable String requestId,
      QuerySpec query,
      @Nullable TraceContext trace) {}

  /** What a dry run finds out. It creates no job and changes nothing. */
  record DryRun(Location location, String statementType, List<Column> schema) {}

  /**
   * Answers as soon as the job exists. A query that could never run is refused instead. Admin DDL
   * bypasses the queue, and its job is DONE in the answer.
   */
  CompletableFuture<JobRecord> submit(Principal by, Submission submission);

  CompletableFuture<DryRun> dryRun(Principal by, Submission submission);

  /**
   * Answers once the job is DONE or {@code waitMs} has passed. Cancel the future when the client
   * goes away.
   */
  CompletableFuture<JobRecord> job(Principal by, JobKey key, long waitMs);

  CompletableFuture<JobRecord> cancel(Principal by, JobKey key);

  CompletableFuture<JobPage> list(Principal by, JobFilter filter);

  /**
   * Rows of a job that has succeeded: at most {@code maxRows}, and fewer if they are large. A job
   * with no result gives an empty page with no schema; one whose result has expired is not found.
   */
  CompletableFuture<ResultPage> rows(Principal by, JobRecord job, long firstRow, int maxRows);
}
