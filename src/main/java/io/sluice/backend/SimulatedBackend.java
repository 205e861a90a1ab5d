package io.sluice.backend;

import io.sluice.model.Command;
import io.sluice.model.JobError;
import io.sluice.model.JobRecord;
import io.sluice.model.Labels;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.threads.Daemons;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Accepts any query, holds it for a while and gives no rows: a stand-in for testing clients. */
public final class SimulatedBackend implements Backend {
  private static final String HOLD_LABEL = "sluice_hold_ms";
  private static final long LONGEST_HOLD_MS = BackendSettings.Simulated.LONGEST_HOLD.toMillis();
  private static final Pattern MILLISECONDS = Pattern.compile("[0-9]{1,18}");

  private final long holdMs;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Daemons.named("sluice-simulated"), new ThreadPoolExecutor.DiscardPolicy());

  public SimulatedBackend(BackendSettings.Simulated settings) {
    holdMs = settings.holdFor().toMillis();
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public Plan plan(ProjectId project, QuerySpec query, Labels labels) {
    String hold = labels.entries().get(HOLD_LABEL);
    if (hold != null && labelledHoldMs(labels).isEmpty()) {
      throw Refusal.invalid(
          "Invalid label %s %s: use a whole number of milliseconds, at most %s."
              .formatted(HOLD_LABEL, Refusal.quote(hold), LONGEST_HOLD_MS));
    }
    return new Plan(StatementTypes.guess(query.text()), true, false, List.of());
  }

  @Override
  public Execution start(JobRecord job) {
    CompletableFuture<Optional<JobError>> outcome = new CompletableFuture<>();
    long delayMs = labelledHoldMs(job.details().labels()).orElse(holdMs);
    return new Hold(
        outcome,
        timer.schedule(() -> outcome.complete(Optional.empty()), delayMs, TimeUnit.MILLISECONDS));
  }

  @Override
  public void watchLimit(Consumer<Command.SetBackendLimit> listener) {
    listener.accept(new Command.SetBackendLimit(Integer.MAX_VALUE));
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private static Optional<Long> labelledHoldMs(Labels labels) {
    return Optional.ofNullable(labels.entries().get(HOLD_LABEL))
        .filter(MILLISECONDS.asMatchPredicate())
        .map(Long::valueOf)
        .filter(millis -> millis <= LONGEST_HOLD_MS);
  }

  private record Hold(CompletableFuture<Optional<JobError>> outcome, Future<?> release)
      implements Execution {
    @Override
    public void cancel() {
      release.cancel(false);
      outcome.complete(Optional.of(QueryFailure.stopped().error()));
    }
  }
}
