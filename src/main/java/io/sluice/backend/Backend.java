package io.sluice.backend;

import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.JobRecord;
import io.sluice.model.Labels;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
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
   * Checks a query before it is queued. May block briefly.
   *
   * @throws Refusal if the query could never run here
   */
  Plan plan(ProjectId project, QuerySpec query, Labels labels);

  /**
   * The columns that a query would give, for a dry run. It runs nothing, and may wait for a
   * database.
   *
   * @throws Refusal if the query is wrong
   */
  default List<Column> describe(QuerySpec query, Plan plan) {
    return plan.schema();
  }

  /** The text less what this backend's dialect reads as quoted, and GoogleSQL may not. */
  default String withoutQuoted(String text) {
    return text;
  }

  /** Begins a running job's query, storing its result under the job's result id. Never blocks. */
  Execution start(JobRecord job);

  /** Tells the listener how many queries may run at once: now, and after every change. */
  void watchLimit(Consumer<Command.SetBackendLimit> listener);

  /** Stops all work. What is still running then has no outcome. */
  @Override
  void close();
}
