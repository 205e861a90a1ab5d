package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.stream.Collectors;

/** A backend with its results, driven as the service would. */
final class Workbench implements AutoCloseable {
  static final ProjectId PROJECT = new ProjectId("alpha");

  /** A query that has been begun. */
  record Started(Backend.Execution execution, UUID resultId) {
    Optional<JobError> end() {
      return execution.outcome().orTimeout(2, TimeUnit.MINUTES).join();
    }
  }

  final Results results;
  final Backend backend;
  final List<Integer> limits = new CopyOnWriteArrayList<>();

  Workbench(Path data, BackendSettings settings, Results.Limits bounds) {
    results = Results.open(data, InstantSource.system(), bounds);
    backend = Backends.open(settings, results, data);
    backend.watchLimit(change -> limits.add(change.limit()));
  }

  Workbench(Path data, BackendSettings settings) {
    this(data, settings, Results.Limits.DEFAULT);
  }

  Backend.Plan plan(String sql) {
    return backend.plan(PROJECT, QuerySpec.of(sql), Labels.NONE);
  }

  Started start(String sql) {
    return start(QuerySpec.of(sql), Labels.NONE);
  }

  Started start(QuerySpec query, Labels labels) {
    UUID id = UUID.randomUUID();
    JobRequest request =
        new JobRequest(
            new JobKey(PROJECT, id.toString()),
            Location.US,
            JobKind.QUERY,
            Priority.INTERACTIVE,
            0,
            0,
            null);
    JobRecord job =
        new JobRecord(
            JobStatus.bypassed(request, Fixtures.ME, 0, 0, null),
            new JobDetails(labels, null, new QueryDetails(query, "SELECT", true, id)));
    return new Started(backend.start(job), id);
  }

  ResultPage page(Started query) {
    assertThat(query.end()).isEmpty();
    return results.page(query.resultId(), 0, Integer.MAX_VALUE).orElseThrow();
  }

  /** Each row as its values with commas between them. */
  List<String> rows(String sql) {
    return page(start(sql)).rows().stream().map(Workbench::show).toList();
  }

  JobError failure(String sql) {
    Started query = start(sql);
    JobError error = query.end().orElseThrow();
    assertThat(results.page(query.resultId(), 0, 0)).isEmpty();
    return error;
  }

  static String show(List<SqlValue> values) {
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
