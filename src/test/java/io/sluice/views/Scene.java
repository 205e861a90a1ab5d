package io.sluice.views;

import static io.sluice.testing.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.EngineSettings;
import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKind;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QuerySpec;
import io.sluice.model.ReservationId;
import io.sluice.model.Resource;
import io.sluice.model.ResultPage;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.query.Queries;
import io.sluice.service.Declarations;
import io.sluice.service.ServiceSettings;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import io.sluice.testing.ManualTime;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A service on a manual clock, with short ways to make a history and to query it. */
final class Scene implements AutoCloseable {
  static final Principal ANN = new Principal("ann@example.com");
  static final Principal BOB = new Principal("bob@example.com");
  static final Resource.Folder FOLDER = new Resource.Folder("1001");
  static final Hierarchy HIERARCHY =
      new Hierarchy(
          Hierarchy.FLAT.organization(),
          Set.of(FOLDER),
          Map.of(new ProjectId("my-proj"), FOLDER, new ProjectId("sibling"), FOLDER));
  static final EngineSettings ENGINE =
      new EngineSettings(20, 1_000, 10, EngineSettings.DEFAULTS.queueLimits(), HIERARCHY);
  static final ServiceSettings SETTINGS = EmbeddedService.settings(ENGINE, Declarations.NONE);

  final EmbeddedService embedded;

  Scene(Path data) {
    this(new EmbeddedService(data, SETTINGS));
  }

  Scene(EmbeddedService embedded) {
    this.embedded = embedded;
  }

  /** Milliseconds since the clock's start. */
  long elapsed() {
    return embedded.time.wallMillis() - ManualTime.START;
  }

  Scene at(double seconds) {
    embedded.advance(Duration.ofMillis(Math.round(seconds * 1000) - elapsed()));
    return this;
  }

  void lease(String job) {
    lease(ANN, job, Location.US, Priority.INTERACTIVE, Map.of());
  }

  void lease(
      Principal by, String job, Location where, Priority priority, Map<String, String> labels) {
    JobRequest request =
        new JobRequest(
            key(job), where, JobKind.LEASE, priority, JobRequest.LONGEST_LEASE_TTL_MS, 0, null);
    embedded
        .service()
        .submit(by, new Command.Submit(request, JobDetails.ofLease(Labels.of(labels))), 0)
        .join();
  }

  void finish(String job) {
    embedded.service().finish(ANN, key(job), null).join();
  }

  void administer(Command.Admin command) {
    embedded.service().administer(ANN, command).join();
  }

  void reserve(String label, int target) {
    administer(
        new Command.CreateReservation(ReservationId.parse(label), Fixtures.withTarget(target)));
  }

  AssignmentId assign(String reservation, String name, Resource assignee) {
    ReservationId id = ReservationId.parse(reservation);
    administer(new Command.CreateAssignment(id, name, assignee, Assignment.JobType.QUERY));
    return new AssignmentId(id, name);
  }

  static Queries.Submission submission(QuerySpec query) {
    return submission(null, null, query);
  }

  static Queries.Submission submission(String jobId, Location location, QuerySpec query) {
    return new Queries.Submission(
        new ProjectId("my-proj"),
        jobId,
        location,
        Priority.INTERACTIVE,
        0,
        Labels.NONE,
        null,
        query,
        null);
  }

  CompletableFuture<JobRecord> submit(String sql) {
    return embedded.queries().submit(ANN, submission(QuerySpec.of(sql)));
  }

  List<String> rows(String sql) {
    return rows(QuerySpec.of(sql));
  }

  /**
   * What ann gets in my-proj: values between bars, and times as seconds since the clock's start.
   */
  List<String> rows(QuerySpec query) {
    JobRecord job = embedded.queries().submit(ANN, submission(query)).join();
    assertThat(job.status().error()).as(query.text()).isNull();
    ResultPage page = embedded.queries().rows(ANN, job, 0, Integer.MAX_VALUE).join();
    assertThat(page.rows()).hasSize((int) page.totalRows());
    return page.rows().stream().map(row -> text(row, page.schema())).toList();
  }

  private static String text(List<SqlValue> values, List<Column> columns) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> text(values.get(i), columns.get(i).type()))
        .collect(Collectors.joining("|"));
  }

  private static String text(SqlValue value, SqlType type) {
    if (value instanceof SqlValue.Array array) {
      SqlType element = ((SqlType.Array) type).element();
      return array.elements().stream().map(each -> text(each, element)).toList().toString();
    }
    if (value instanceof SqlValue.Struct struct) {
      return "(" + text(struct.fields(), ((SqlType.Struct) type).fields()) + ")";
    }
    if (!(value instanceof SqlValue.Scalar scalar)) {
      return "NULL";
    }
    return type == SqlType.Scalar.TIMESTAMP
        ? seconds(Long.parseLong(scalar.text()) / 1000)
        : scalar.text();
  }

  static String seconds(long millis) {
    return BigDecimal.valueOf(millis - ManualTime.START, 3).stripTrailingZeros().toPlainString();
  }

  @Override
  public void close() {
    embedded.close();
  }
}
