package io.sluice.service;

import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.JobError;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobPage;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Principal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What running SQL jobs asks of the service, beyond {@link Admission} and on the same terms. */
public interface QueryAdmission extends Admission {
  /**
   * The work of a job that bypasses the queue. It runs on the writer's thread, so must be quick.
   */
  interface Work {
    /**
     * Returns the job's failure, or null for success.
     *
     * @param administer carries out a command as the job's creator, or throws its refusal
     */
    @Nullable JobError run(Consumer<Command.Admin> administer);
  }

  /**
   * Claims the job's id, does its work, and stores it as DONE in the same commit. The job can be
   * fetched by id, and is in no list or metric.
   *
   * @param tookMs how long the caller has already worked on it
   */
  CompletableFuture<JobStatus> bypassQueue(
      Principal by, Command.Submit submit, long tookMs, Work work);

  /** Gives the commands back if the caller may issue them all. It carries out none. */
  CompletableFuture<List<Command.Admin>> authorize(Principal by, List<Command.Admin> commands);

  /** Answers once the job is DONE or {@code waitMs} has passed. It renews no lease. */
  CompletableFuture<JobView> awaitEnd(Principal by, JobKey key, long waitMs);

  CompletableFuture<JobPage> list(Principal by, JobFilter filter);

  void queryEnded(Command.Finish finish);

  void setBackendLimit(Command.SetBackendLimit limit);

  /**
   * The listener gets each commit's events, in order, on the committer's thread. After a restart
   * they include a {@code JobRecovered} for each query that was running, with one more try counted.
   */
  void onCommit(Consumer<List<Event>> listener);
}
