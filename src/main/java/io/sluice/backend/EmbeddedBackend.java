package io.sluice.backend;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Command;
import io.sluice.model.JobRecord;
import io.sluice.model.Labels;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryDetails;
import io.sluice.model.QuerySpec;
import io.sluice.sql.DuckDb;
import io.sluice.sql.QueryContext;
import io.sluice.sql.Table;
import io.sluice.sql.Translation;
import io.sluice.sql.Translator;
import io.sluice.threads.Daemons;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Runs GoogleSQL queries on a DuckDB in this process, over a folder of Parquet files. */
public final class EmbeddedBackend implements Backend {
  private final Results results;
  private final DuckInstance inMemory;
  private final DuckInstance spilling;
  // Reads only files' footers, which must work even while queries have taken all their memory.
  private final DuckInstance schemas;
  private final SpillOnDemand<DuckInstance> duckDb;
  private final Table.Resolver tables;
  private final QueryRunner runner;

  public EmbeddedBackend(BackendSettings.Embedded settings, Results results, Path data) {
    Optional<Path> datasets = Optional.ofNullable(settings.datasets()).map(Datasets::locate);
    this.results = results;
    List<Path> readable = datasets.stream().toList();
    inMemory = new DuckInstance(settings.memoryLimitBytes(), null, readable);
    spilling = new DuckInstance(settings.memoryLimitBytes(), data.resolve("spill"), readable);
    schemas = new DuckInstance(settings.memoryLimitBytes(), null, readable);
    duckDb = new SpillOnDemand<>(inMemory, spilling);
    tables = datasets.isEmpty() ? path -> Optional.empty() : new Datasets(datasets.get(), schemas);
    runner =
        new QueryRunner(
            settings.maxConcurrency(), Daemons.named("sluice-query", DuckDb::newThread));
  }

  @Override
  public Plan plan(ProjectId project, QuerySpec query, Labels labels) {
    return new Plan("SELECT", true, true, translate(project, query, Instant.now()).columns());
  }

  @Override
  public Execution start(JobRecord job) {
    QueryDetails query = requireNonNull(job.details().query());
    ProjectId project = job.status().job().project();
    Instant now = Instant.now();
    return runner.start(
        cancellation -> {
          UUID resultId = job.resultId();
          if (resultId == null || !query.statementType().equals("SELECT")) {
            throw QueryFailure.forAnotherBackend();
          }
          // Translated anew, since its tables may have changed while it waited.
          DuckQuery duck = new DuckQuery(translate(project, query.spec(), now), resultId);
          duckDb.run((instance, stop) -> duck.store(instance, results, stop), cancellation);
        },
        true);
  }

  private Translation translate(ProjectId project, QuerySpec query, Instant now) {
    query.requireRunnable();
    List<String> dataset =
        query.defaultDataset() == null ? List.of() : List.of(project.id(), query.defaultDataset());
    return Translator.translate(
        query.text(), new QueryContext(tables, dataset, query.parameters(), now));
  }

  @Override
  public void watchLimit(Consumer<Command.SetBackendLimit> listener) {
    runner.watchLimit(listener);
  }

  @Override
  public void close() {
    runner.close();
    inMemory.close();
    spilling.close();
    schemas.close();
  }
}
