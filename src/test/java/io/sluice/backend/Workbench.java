package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryDetails;
import io.sluice.model.QuerySpec;
import io.sluice.model.ResultPage;
import io.sluice.model.SqlValue;
import io.sluice.query.Backends;
import io.sluice.testing.Fixtures;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A backend with its results, driven as the service would. */
public final class Workbench implements AutoCloseable {
  static final ProjectId PROJECT = new ProjectId("alpha");

  /** A query that has been begun. */
  public record Started(Backend.Execution execution, UUID resultId, Job job) {
    public Optional<JobError> end() {
      return execution.outcome().orTimeout(2, TimeUnit.MINUTES).join();
    }
  }

  public final Results results;
  public final Backend backend;
  public final List<Integer> limits = new CopyOnWriteArrayList<>();

  Workbench(Path data, BackendSettings settings, Results.Limits bounds) {
    this(data, bounds, results -> Backends.open(settings, results, data));
  }

  public Workbench(Path data, Results.Limits bounds, Function<Results, Backend> backends) {
    results = Results.open(data, InstantSource.system(), bounds);
    backend = backends.apply(results);
    backend.watchLimit(change -> limits.add(change.limit()));
  }

  public Workbench(Path data, BackendSettings settings) {
    this(data, settings, Results.Limits.DEFAULT);
  }

  public Backend.Plan plan(String sql) {
    return backend.plan(PROJECT, QuerySpec.of(sql), Labels.NONE);
  }

  Started start(String sql) {
    return start(QuerySpec.of(sql), Labels.NONE);
  }

  Started start(QuerySpec query, Labels labels) {
    return start(new QueryDetails(query, "SELECT", true, UUID.randomUUID()), labels);
  }

  public Started submit(String sql) {
    return submit(QuerySpec.of(sql));
  }

  /** Plans it, and begins it as planned. */
  public Started submit(QuerySpec query) {
    Backend.Plan plan = backend.plan(PROJECT, query, Labels.NONE);
    UUID result = plan.hasResult() ? UUID.randomUUID() : null;
    return start(
        new QueryDetails(query, plan.statementType(), plan.readOnly(), result), Labels.NONE);
  }

  private Started start(QueryDetails query, Labels labels) {
    JobRequest request =
        new JobRequest(
            new JobKey(PROJECT, UUID.randomUUID().toString()),
            Location.US,
            JobKind.QUERY,
            Priority.INTERACTIVE,
            0,
            0,
            null);
    JobRecord job =
        new JobRecord(
            JobStatus.bypassed(request, Fixtures.ME, 0, 0, null),
            new JobDetails(labels, null, query));
    return new Started(backend.start(job), query.resultId(), job.status().job());
  }

  public ResultPage page(Started query) {
    assertThat(query.end()).isEmpty();
    return results.page(query.resultId(), 0, Integer.MAX_VALUE).orElseThrow();
  }

  /** Each row as its values with commas between them. */
  public List<String> rows(String sql) {
    return rows(QuerySpec.of(sql));
  }

  public List<String> rows(QuerySpec query) {
    return page(submit(query)).rows().stream().map(Workbench::show).toList();
  }

  /** Runs a statement that must succeed, and returns the rows that it affected, if it is DML. */
  public Long execute(String sql) {
    Started statement = submit(sql);
    assertThat(statement.end()).as(sql).isEmpty();
    return AffectedRows.find(results, statement.job());
  }

  /** The one value that an expression gives, after its type. */
  public String typed(String expression) {
    ResultPage page = page(submit("SELECT " + expression));
    return page.schema().get(0).type() + " " + show(page.rows().get(0));
  }

  JobError failure(String sql) {
    Started query = start(sql);
    JobError error = query.end().orElseThrow();
    assertThat(results.page(query.resultId(), 0, 0)).isEmpty();
    return error;
  }

  /** Why a statement that was accepted has failed. */
  public JobError errorOf(String sql) {
    return submit(sql).end().orElseThrow();
  }

  public static String show(List<SqlValue> values) {
    return values.stream().map(Workbench::show).collect(Collectors.joining(","));
  }

  private static String show(SqlValue value) {
    if (value instanceof SqlValue.Array array) {
      return "[" + show(array.elements()) + "]";
    }
    if (value instanceof SqlValue.Struct struct) {
      return "{" + show(struct.fields()) + "}";
    }
    return value instanceof SqlValue.Scalar scalar ? scalar.text() : "<null>";
  }

  @Override
  public void close() {
    backend.close();
    results.close();
  }
}
