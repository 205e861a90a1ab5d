package io.sluice.query;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.Backend;
import io.sluice.model.Event;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRecord;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import io.sluice.model.Refusal;
import io.sluice.service.QueryAdmission;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Runs each query once its start is committed, and tells the service how it ended. */
final class Runner {
  private static final int MOST_RESTARTS = 3;

  // Not a reason on which Google's clients submit the job again.
  private static final String ABORTED = "aborted";

  private final QueryAdmission service;
  private final Backend backend;
  private final Map<JobKey, CompletableFuture<Backend.Execution>> running =
      new ConcurrentHashMap<>();

  Runner(QueryAdmission service, Backend backend) {
    this.service = service;
    this.backend = backend;
  }

  void committed(List<Event> events) {
    for (Event event : events) {
      if (event instanceof Event.JobEvent change
          && change.status().job().kind() == JobKind.QUERY
          && change.status().progress() instanceof Progress.Running run) {
        follow(change, run);
      }
    }
  }

  private void follow(Event.JobEvent event, Progress.Running run) {
    JobStatus status = event.status();
    JobKey key = status.job().key();
    if (event instanceof Event.JobSubmitted submitted) {
      begin(key, CompletableFuture.completedFuture(new JobRecord(status, submitted.details())));
    } else if (event instanceof Event.JobStopping) {
      CompletableFuture<Backend.Execution> execution = running.get(key);
      if (execution != null) {
        var unused = execution.thenAccept(Backend.Execution::cancel);
      }
    } else if (run.stopping() != null) {
      // It was told to stop before a restart, which has stopped it.
      service.queryEnded(key, null);
    } else {
      begin(key, service.withDetails(status));
    }
  }

  private void begin(JobKey key, CompletableFuture<JobRecord> job) {
    CompletableFuture<Backend.Execution> execution = job.thenApply(this::start);
    running.put(key, execution);
    var unused =
        execution
            .thenCompose(Backend.Execution::outcome)
            .exceptionally(Runner::couldNotRun)
            .thenAccept(
                failure -> {
                  running.remove(key);
                  service.queryEnded(key, failure.orElse(null));
                });
  }

  private Backend.Execution start(JobRecord job) {
    int restarts = requireNonNull(job.status().run()).tries() - 1;
    if (restarts > 0 && !requireNonNull(job.details().query()).readOnly()) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          "The service restarted while the statement ran, so its outcome is unknown.");
    }
    if (restarts > MOST_RESTARTS) {
      throw new Refusal(
          Refusal.Kind.FAILED_PRECONDITION,
          "The service restarted %s times while the query ran.".formatted(restarts));
    }
    return backend.start(job);
  }

  private static Optional<JobError> couldNotRun(Throwable error) {
    if (error.getCause() instanceof Refusal refusal) {
      return Optional.of(new JobError(ABORTED, refusal.getMessage()));
    }
    System.getLogger(Runner.class.getName())
        .log(System.Logger.Level.ERROR, "A query could not be run", error);
    return Optional.of(new JobError(ABORTED, "The query could not be run: see the service's log."));
  }
}
