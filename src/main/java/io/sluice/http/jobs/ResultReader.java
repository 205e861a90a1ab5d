package io.sluice.http.jobs;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.sluice.http.wire.ApiError;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.JobState;
import io.sluice.model.Principal;
import io.sluice.model.ResultPage;
import io.sluice.model.TableId;
import io.sluice.query.Queries;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a job and fetches a page of its rows. Cancelling a future ends the wait, not the job.
 */
final class ResultReader {
  /**
   * How far a job has come within the wait.
   *
   * @param page null if it has not ended
   */
  record Result(JobRecord job, @Nullable ResultPage page) {}

  private final Queries queries;

  ResultReader(Queries queries) {
    this.queries = queries;
  }

  CompletableFuture<Result> submitAndRead(
      Principal by, Queries.Submission submission, ResultOptions options) {
    CompletableFuture<Result> result = new CompletableFuture<>();
    CompletableFuture<JobRecord> waited =
        queries
            .submit(by, submission)
            .thenCompose(job ->
                job.status().state() == JobState.DONE || options.waitMs() == 0
                    ? completedFuture(job)
                    : poll(by, job.status().job().key(), options, result));
    return settle(result, waited.thenCompose(job -> resultOf(by, job, options)));
  }

  CompletableFuture<Result> read(Principal by, JobReference job, ResultOptions options) {
    CompletableFuture<Result> result = new CompletableFuture<>();
    CompletableFuture<JobRecord> waited = poll(by, job.key(), options, result);
    return settle(result, waited.thenCompose(found -> resultOf(by, job.confirm(found), options)));
  }

  CompletableFuture<ResultPage> readTable(Principal by, TableId table, ResultOptions options) {
    return queries
        .job(by, ResultTable.jobOf(table), 0)
        .thenCompose(job -> {
          if (ResultTable.of(job).isEmpty()) {
            throw ResultTable.notFound(table);
          }
          return queries.rows(by, job, options.firstRow(), options.maxRows());
        });
  }

  private CompletableFuture<Result> resultOf(Principal by, JobRecord job, ResultOptions options) {
    if (job.status().state() != JobState.DONE) {
      return completedFuture(new Result(job, null));
    }
    // In a 200, the Python and Node clients would take a failure for an empty result.
    Optional<JobError> error = JobResource.error(job);
    if (error.isPresent()) {
      throw ApiError.ofFailedJob(error.get());
    }
    return queries
        .rows(by, job, options.firstRow(), options.maxRows())
        .thenApply(page -> new Result(job, page));
  }

  // Cancellation does not travel up a chain of futures by itself.
  @SuppressWarnings("FutureReturnValueIgnored")
  private CompletableFuture<JobRecord> poll(
      Principal by, JobKey key, ResultOptions options, CompletableFuture<?> wantedBy) {
    CompletableFuture<JobRecord> poll = queries.job(by, key, options.waitMs());
    wantedBy.whenComplete((result, failure) -> poll.cancel(false));
    return poll;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are passed on.
  private static <T> CompletableFuture<T> settle(
      CompletableFuture<T> result, CompletableFuture<T> work) {
    work.whenComplete((value, failure) -> {
      if (failure == null) {
        result.complete(value);
      } else {
        result.completeExceptionally(failure);
      }
    });
    return result;
  }
}
