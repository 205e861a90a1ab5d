package io.sluice.backend;

import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each query a thread when its {@link RetryGate} lets it run, and announces the limit. A
 * backend supplies only the work of one try.
 */
public final class QueryRunner implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(QueryRunner.class.getName());
  private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(2);

  /** One try at a query. It stores the result, or throws a {@link QueryFailure}. */
  @FunctionalInterface
  public interface Work {
    void run(Cancellation cancellation);
  }

  private final ExecutorService threads;
  private final RetryGate<Run> gate;
  private final Set<Run> unfinished = new HashSet<>();
  private final List<Consumer<Command.SetBackendLimit>> listeners = new ArrayList<>();
  private int announced;
  private boolean closed;

  public QueryRunner(int maxConcurrency, ThreadFactory factory) {
    threads = Executors.newCachedThreadPool(factory);
    gate = new RetryGate<>(maxConcurrency);
    announced = gate.limit();
  }

  /**
   * Begins the work when there is room for it. Never blocks.
   *
   * @param repeatable the work cannot change anything, so it may be tried again
   */
  public synchronized Backend.Execution start(Work work, boolean repeatable) {
    Run run = new Run(work, repeatable);
    unfinished.add(run);
    gate.arrive(run);
    settle();
    return run;
  }

  public synchronized void watchLimit(Consumer<Command.SetBackendLimit> listener) {
    listeners.add(listener);
    listener.accept(new Command.SetBackendLimit(announced));
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      unfinished.forEach(run -> run.cancellation.cancel());
    }
    threads.shutdown();
    try {
      if (!threads.awaitTermination(CLOSE_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.log(System.Logger.Level.WARNING, "A query has not stopped yet; closing without it.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  // Listeners are called under the lock, which keeps the changes in order.
  private void settle() {
    if (closed) {
      return;
    }
    if (gate.limit() != announced) {
      announced = gate.limit();
      listeners.forEach(listener -> listener.accept(new Command.SetBackendLimit(announced)));
    }
    gate.admit().forEach(run -> threads.execute(run::tryOnce));
  }

  /** Whether the query has its outcome now. */
  private synchronized boolean endTry(Run run, @Nullable QueryFailure failure) {
    boolean again = false;
    if (failure == null) {
      gate.succeeded(run);
    } else if (failure.isCrowdedOut() && !run.cancellation.isCancelled()) {
      again = gate.crowdedOut(run, run.repeatable || failure.hasNotBegun());
    } else {
      gate.ended(run);
    }
    settle();
    return !again && unfinished.remove(run) && !closed;
  }

  /** Whether the query was waiting, and so has its outcome now. */
  private synchronized boolean withdraw(Run run) {
    boolean waited = gate.withdraw(run);
    settle();
    return waited && unfinished.remove(run) && !closed;
  }

  private final class Run implements Backend.Execution {
    private final Work work;
    private final boolean repeatable;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Optional<JobError>> outcome = new CompletableFuture<>();

    Run(Work work, boolean repeatable) {
      this.work = work;
      this.repeatable = repeatable;
    }

    @Override
    public CompletableFuture<Optional<JobError>> outcome() {
      return outcome;
    }

    @Override
    public void cancel() {
      cancellation.cancel();
      if (withdraw(this)) {
        finish(QueryFailure.stopped());
      }
    }

    void tryOnce() {
      QueryFailure failure = failureOfWork();
      if (endTry(this, failure)) {
        finish(
            failure != null && cancellation.isCancelled() ? failure.afterCancellation() : failure);
      }
    }

    private @Nullable QueryFailure failureOfWork() {
      try {
        work.run(cancellation);
        return null;
      } catch (QueryFailure failure) {
        return failure;
      } catch (Refusal refusal) {
        return QueryFailure.of(refusal);
      } catch (OutOfMemoryError e) {
        return QueryFailure.crowdedOut("its rows do not fit in the service's Java heap.");
      } catch (RuntimeException | Error e) {
        // Whatever went wrong, the job must end, or it would hold its place for ever.
        LOG.log(System.Logger.Level.ERROR, "A query failed unexpectedly.", e);
        return QueryFailure.invalidQuery(
            "The backend could not run this query. The service's log has the cause.");
      }
    }

    private void finish(@Nullable QueryFailure failure) {
      outcome.complete(Optional.ofNullable(failure).map(QueryFailure::error));
    }
  }
}
