package io.sluice.views;

import io.sluice.backend.Cancellation;
import io.sluice.backend.DuckQuery;
import io.sluice.backend.QueryFailure;
import io.sluice.backend.QueryRunner;
import io.sluice.backend.Results;
import io.sluice.model.Column;
import io.sluice.model.JobError;
import io.sluice.model.Location;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.sql.Caller;
import io.sluice.sql.DuckDb;
import io.sluice.sql.QueryContext;
import io.sluice.sql.Translation;
import io.sluice.sql.Translator;
import io.sluice.store.Feed;
import io.sluice.threads.Daemons;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries over INFORMATION_SCHEMA, within limits of its own and without the queue. Safe to
 * call from any thread.
 */
public final class Views implements AutoCloseable {
  /** What is known of a query without running it. */
  public record Outline(Location location, List<Column> schema) {}

  private static final History.Moment NO_HISTORY = new History.Moment(0, CatalogHistory.EMPTY);

  private final ViewSettings settings;
  private final Results results;
  private final History history;
  private final QueryRunner runner;

  /**
   * Returns at once, and opens nothing.
   *
   * @param feeds opens a feed on the store
   */
  public Views(
      ViewSettings settings,
      Path data,
      Supplier<Feed> feeds,
      Results results,
      InstantSource clock) {
    this.settings = settings;
    this.results = results;
    history = new History(data, settings.limits().memoryBytes(), feeds, clock);
    runner =
        new QueryRunner(
            settings.limits().running(), Daemons.named("sluice-views", DuckDb::newThread));
  }

  /** How many queries run at once. The caller bounds how many wait. */
  public int mostRunning() {
    return settings.limits().running();
  }

  /** Whether the text is for the views. It may be in any dialect. */
  public static boolean areNamedIn(String text) {
    return ViewPath.occursIn(text);
  }

  /**
   * Checks a query without touching the history. May block briefly.
   *
   * @throws Refusal if it could never run
   */
  public Outline check(ViewQuery query) {
    if (query.spec().legacySql() || query.spec().destination() != null) {
      throw Refusal.invalid(
          "INFORMATION_SCHEMA takes GoogleSQL (set useLegacySql to false, or give bq"
              + " --nouse_legacy_sql) and no destination table.");
    }
    ViewResolver resolver =
        new ViewResolver(query, settings, NO_HISTORY, new ShownReservations(null));
    List<Column> schema = translate(query, resolver, NO_HISTORY).columns();
    return new Outline(resolver.location(), schema);
  }

  /**
   * Runs a query on all that was committed before this call. Never blocks.
   *
   * @param jobTimeoutMs 0 for none
   * @return the query's failure, or empty once its rows are stored; it fails with a {@link Refusal}
   *     if the query was not run, and may succeed later
   */
  public CompletableFuture<Optional<JobError>> run(
      ViewQuery query, UUID resultId, long jobTimeoutMs) {

    Run run = new Run(query, resultId, jobTimeoutMs);
    return runner
        .start(run::tryOnce, true)
        .outcome()
        .thenApply(failure -> failure.map(run::explain));
  }

  private static Translation translate(ViewQuery query, ViewResolver views, History.Moment moment) {
    QuerySpec spec = query.spec();
    List<String> dataset =
        spec.defaultDataset() == null ? List.of() : List.of(spec.defaultDataset());
    return Translator.translate(
        spec.text(),
        new QueryContext(
            views,
            dataset,
            spec.parameters(),
            Instant.ofEpochMilli(moment.now()),
            new Caller(query.by(), query.project())));
  }

  @Override
  public void close() {
    runner.close();
    history.close();
  }

  private final class Run {
    private final ViewQuery query;
    private final UUID resultId;
    private final long timeoutMs;
    private volatile boolean timedOut;
    private volatile @Nullable Refusal unavailable;

    Run(ViewQuery query, UUID resultId, long jobTimeoutMs) {
      this.query = query;
      this.resultId = resultId;
      long most = settings.limits().runTime().toMillis();
      timeoutMs = jobTimeoutMs == 0 ? most : Math.min(jobTimeoutMs, most);
    }

    void tryOnce(Cancellation cancellation) {
      History.Current current = current();
      try {
        store(current, cancellation);
      } catch (QueryFailure failure) {
        if (!history.mend(current, failure)) {
          throw failure;
        }
        store(current(), cancellation);
      }
    }

    private History.Current current() {
      try {
        return history.await(settings.limits().patience());
      } catch (Refusal refusal) {
        unavailable = refusal;
        throw refusal;
      }
    }

    private void store(History.Current current, Cancellation cancellation) {
      History.Moment moment = current.moment();
      ViewResolver views =
          new ViewResolver(query, settings, moment, new ShownReservations(current.duckDb()));
      Translation translation = translate(query, views, moment);
      CompletableFuture<Boolean> timer =
          new CompletableFuture<Boolean>()
              .completeOnTimeout(true, timeoutMs, TimeUnit.MILLISECONDS);
      var _ =
          timer.thenRun(() -> {
            timedOut = true;
            cancellation.cancel();
          });
      try {
        new DuckQuery(translation, resultId).store(current.duckDb(), results, cancellation);
      } finally {
        timer.cancel(false);
      }
    }

    JobError explain(JobError error) {
      if (unavailable != null) {
        throw unavailable;
      }
      if (!timedOut) {
        String pool =
            "queries on INFORMATION_SCHEMA share (%s MB)"
                .formatted(settings.limits().memoryBytes() / 1_000_000);
        return error.reason().equals("resourcesExceeded")
            ? new JobError(error.reason(), error.message().replace("the backend has", pool))
            : error;
      }
      return new JobError(
          error.reason(),
          ("Job execution was cancelled: this query on INFORMATION_SCHEMA timed out after %s ms."
                  + " A narrower filter on period_start or creation_time may help.")
              .formatted(timeoutMs));
    }
  }
}
