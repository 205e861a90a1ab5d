package io.sluice.service;

import io.sluice.access.Access;
import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the APIs ask of the service. Safe to call from any thread, and never blocks.
 *
 * <p>A future completes only once the state that it reflects is committed, and on one of the
 * service's own threads: move elsewhere before doing real work. It fails with a {@link Refusal}.
 */
public interface Admission {
  /** A fresh job id. These are ordered by time, which keeps the store's index cheap. */
  JobKey newJobKey(ProjectId project);

  /**
   * Submits a job under a key from {@link #newJobKey}, which needs no check against the history.
   * Waits as {@link #renew} does.
   */
  CompletableFuture<JobView> submitNew(Principal by, Command.Submit submit, long waitMs);

  /** Submits a job under a key that the client chose. Waits as {@link #renew} does. */
  CompletableFuture<JobView> submit(Principal by, Command.Submit submit, long waitMs);

  CompletableFuture<JobView> job(Principal by, JobKey key);

  /** Adds what only the store keeps. */
  CompletableFuture<JobRecord> withDetails(JobStatus status);

  /**
   * Renews a lease, and answers once it is no longer PENDING or {@code waitMs} has passed. Cancel
   * the future when the client goes away: the holder's silence counts from then.
   */
  CompletableFuture<JobView> renew(Principal by, JobKey key, long waitMs);

  CompletableFuture<JobView> finish(Principal by, JobKey key, @Nullable JobError failure);

  CompletableFuture<JobView> cancel(Principal by, JobKey key);

  /**
   * Changes the catalogue. The answer lists what changed; for a creation, an update or a move, its
   * last entry holds the reservation or the assignment as it is now.
   */
  CompletableFuture<List<Event.AdminEvent>> administer(Principal by, Command.Admin command);

  /** Reads the catalogue. The reader runs on the writer's thread, so it must be quick. */
  <T> CompletableFuture<T> catalog(Principal by, Function<Catalog, T> reader);

  /** The pools of {@link QueueState#pools} that the caller may see. */
  CompletableFuture<List<PoolStatus>> pools(Principal by);

  /**
   * A page of a pool's running and waiting jobs, in the order of their submission. An unknown
   * reservation is not found; an unknown on-demand pool is empty.
   *
   * @param afterSequence 0, or the sequence number of the previous page's last job
   */
  CompletableFuture<List<JobView>> poolJobs(
      Principal by, PoolId pool, long afterSequence, int pageSize);

  /** The check that every call here passes, for what is served beside these calls. */
  Access access();

  /** Whether requests are being served. */
  boolean isReady();
}
