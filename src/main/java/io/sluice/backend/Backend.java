package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.JobRecord;
import io.sluice.model.Labels;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Where admitted queries run. It decides how many may run at once, and runs a query again, unseen,
 * when it failed only because of its neighbours. Safe to call from any thread.
 */
public interface Backend extends AutoCloseable {
  /**
   * What is known of a query without running it.
   *
   * @param statementType in BigQuery's words, such as {@code SELECT}
   * @param readOnly it cannot change anything
   * @param hasResult running it stores a result, even if that has no rows
   */
  record Plan(String statementType, boolean readOnly, boolean hasResult, List<Column> schema) {}

  /** A query that has been begun. */
  interface Execution {
    /** Completes once the work has really stopped: empty if its result is safely stored. */
    CompletableFuture<Optional<JobError>> outcome();

    /** Stops the work soon. Never blocks, and may be repeated. */
    void cancel();
  }

  /**
   * Returns at once: a database is opened only when a query needs it.
   *
   * @param data the service's data folder, for scratch space
   * @throws Refusal if the settings name something that is not there
   */
  static Backend open(BackendSettings settings, Results results, Path data) {
    if (settings instanceof BackendSettings.Simulated simulated) {
      return new SimulatedBackend(simulated);
    }
    return new EmbeddedBackend((BackendSettings.Embedded) settings, results, data);
  }

  /**
   * Checks a query before it is queued. May block briefly.
   *
   * @throws Refusal if the query could never run here
   */
  Plan plan(ProjectId project, QuerySpec query, Labels labels);

  /** Begins a running job's query, storing its result under the job's result id. Never blocks. */
  Execution start(JobRecord job);

  /** Tells the listener how many queries may run at once: now, and after every change. */
  void watchLimit(Consumer<Command.SetBackendLimit> listener);

  /** Stops all work. What is still running then has no outcome. */
  @Override
  void close();
}
