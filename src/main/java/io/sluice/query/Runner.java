package io.sluice.query;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.Backend;
import io.sluice.backend.QueryFailure;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRecord;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import io.sluice.model.Refusal;
import io.sluice.service.QueryAdmission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs each query once its start is committed, and tells the service how it ended. */
final class Runner implements AutoCloseable {
  private static final int MOST_RESTARTS = 3;
  private static final int MOST_FETCHES = 50;
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);

  private final QueryAdmission service;
  private final Backend backend;
  private final DetailsAtHand atHand = new DetailsAtHand();

  // Guarded by this.
  private final Map<JobKey, Run> running = new HashMap<>();
  private boolean closed;

  /** A running job, from before its query has been fetched from the store. */
  private static final class Run {
    Backend.@Nullable Execution execution;
    boolean stopping;

    void stop() {
      stopping = true;
      if (execution != null) {
        execution.cancel();
      }
    }
  }

  Runner(QueryAdmission service, Backend backend) {
    this.service = service;
    this.backend = backend;
  }

  void committed(List<Event> events) {
    for (Event event : events) {
      if (event instanceof Event.JobEvent change && change.status().job().kind() == JobKind.QUERY) {
        JobDetails details = atHand.follow(change);
        if (change.status().progress() instanceof Progress.Running progress) {
          follow(change, progress, details);
        }
      }
    }
  }

  private synchronized void follow(
      Event.JobEvent event, Progress.Running progress, @Nullable JobDetails details) {
    if (closed) {
      return;
    }
    JobStatus status = event.status();
    JobKey key = status.job().key();
    if (event instanceof Event.JobStopping) {
      Optional.ofNullable(running.get(key)).ifPresent(Run::stop);
      return;
    }
    Run run = new Run();
    run.stopping = progress.stopping() != null;
    running.put(key, run);
    CompletableFuture<JobRecord> job =
        details == null
            ? fetch(status, MOST_FETCHES)
            : CompletableFuture.completedFuture(new JobRecord(status, details));
    var _ =
        job.thenCompose(record -> start(run, record))
            .exceptionally(error -> new Command.Finish(key, couldNotRun(error)))
            .thenAccept(this::report);
  }

  /** A query that has waited for hours must not fail because one reading of the store did. */
  private synchronized CompletableFuture<JobRecord> fetch(JobStatus status, int triesLeft) {
    CompletableFuture<JobRecord> job = service.withDetails(status);
    return closed || triesLeft == 1
        ? job
        : job.exceptionallyComposeAsync(unread -> fetch(status, triesLeft - 1), AFTER_A_PAUSE);
  }

  private synchronized CompletableFuture<Command.Finish> start(Run run, JobRecord job) {
    JobKey key = job.status().job().key();
    boolean mayWrite = !requireNonNull(job.details().query()).readOnly();
    int restarts = requireNonNull(job.status().run()).tries() - 1;
    if (restarts > 0 && mayWrite) {
      JobError unknown =
          aborted("The service restarted while the statement ran, so its outcome is unknown.");
      return CompletableFuture.completedFuture(new Command.Finish(key, unknown, true));
    }
    if (run.stopping) {
      return CompletableFuture.completedFuture(
          new Command.Finish(key, QueryFailure.stopped().error()));
    }
    if (restarts > MOST_RESTARTS) {
      JobError cause =
          aborted("The service restarted %s times while the query ran.".formatted(restarts));
      return CompletableFuture.completedFuture(new Command.Finish(key, cause));
    }
    run.execution = backend.start(job);
    return run.execution
        .outcome()
        .thenApply(failure ->
            new Command.Finish(key, failure.orElse(null), mayWrite && mayHaveActed(failure)));
  }

  private static boolean mayHaveActed(Optional<JobError> failure) {
    return failure.isEmpty() || failure.get().reason().equals(QueryFailure.ABORTED);
  }

  private synchronized void report(Command.Finish finish) {
    if (!closed) {
      running.remove(finish.key());
      service.queryEnded(finish);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    running.values().forEach(Run::stop);
    running.clear();
  }

  private static JobError couldNotRun(Throwable error) {
    if (error.getCause() instanceof Refusal refusal) {
      return aborted(refusal.getMessage());
    }
    System.getLogger(Runner.class.getName())
        .log(System.Logger.Level.ERROR, "A query could not be run", error);
    return aborted("The query could not be run: see the service's log.");
  }

  private static JobError aborted(String message) {
    return new JobError(QueryFailure.ABORTED, message);
  }
}
