package io.sluice.query;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.AffectedRows;
import io.sluice.backend.Results;
import io.sluice.model.Job;
import io.sluice.model.JobRecord;
import io.sluice.model.Refusal;
import io.sluice.model.ResultPage;
import io.sluice.service.Workers;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Reads what finished jobs have left on this instance's disk. Never blocks. */
final class JobResults implements AutoCloseable {
  private static final int MOST_WAITING = 10_000;
  private static final ResultPage NO_RESULT = new ResultPage(List.of(), 0, 0, List.of());

  private final Results results;
  private final Workers readers = new Workers("results", 2, MOST_WAITING);

  JobResults(Results results) {
    this.results = results;
  }

  CompletableFuture<ResultPage> page(JobRecord job, long firstRow, int maxRows) {
    UUID result = job.resultId();
    if (result == null) {
      return CompletableFuture.completedFuture(NO_RESULT);
    }
    return readers.run(
        job.status().job().project(),
        () -> results.page(result, firstRow, maxRows).orElseThrow(() -> resultIsGone(job)));
  }

  private static Refusal resultIsGone(JobRecord job) {
    return Refusal.notFound(
        "The result of %s is no longer kept: it has expired, or another instance ran the job. %s"
            .formatted(
                job.status().job().request().qualifiedId(),
                requireNonNull(job.details().query()).readOnly()
                    ? "Run the query again."
                    : "The statement itself succeeded."));
  }

  CompletableFuture<JobRecord> withAffectedRows(JobRecord record) {
    Job job = record.status().job();
    return AffectedRows.areCountedFor(record)
        ? readers.run(
            job.project(),
            () -> new JobRecord(record.status(), record.details(), AffectedRows.find(results, job)))
        : CompletableFuture.completedFuture(record);
  }

  @Override
  public void close() {
    readers.close();
  }
}
