package io.sluice.query;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.refusalOf;
import static io.sluice.testing.Fixtures.reservation;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.backend.Backend;
import io.sluice.backend.ResultWriter;
import io.sluice.backend.Results;
import io.sluice.model.Column;
import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.JobError;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryParameter;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.model.TableId;
import io.sluice.store.StoreException;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import io.sluice.testing.ManualTime;
import io.sluice.testing.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueryServiceTest {
  private static final ProjectId ALPHA = new ProjectId("alpha");
  private static final long LONG = 3_600_000;

  @TempDir Path data;
  private final BlockingQueue<Begun> begun = new LinkedBlockingQueue<>();
  private EmbeddedService embedded;
  private Results results;
  private final AtomicBoolean failNextReading = new AtomicBoolean();

  /** A query that the backend has been given, and that ends when the test says so. */
  private record Begun(
      JobRecord job,
      CompletableFuture<Optional<JobError>> outcome,
      CompletableFuture<Void> cancelled)
      implements Backend.Execution {
    @Override
    public void cancel() {
      cancelled.complete(null);
    }

    void succeed() {
      outcome.complete(Optional.empty());
    }
  }

  /** Runs one query at a time. A statement that does not begin with SELECT may write. */
  private final class ObedientBackend implements Backend {
    @Override
    public Plan plan(ProjectId project, QuerySpec query, Labels labels) {
      return new Plan("SELECT", query.text().startsWith("SELECT"), true, List.of());
    }

    @Override
    public Execution start(JobRecord job) {
      Begun execution = new Begun(job, new CompletableFuture<>(), new CompletableFuture<>());
      begun.add(execution);
      return execution;
    }

    @Override
    public void watchLimit(Consumer<Command.SetBackendLimit> listener) {
      listener.accept(new Command.SetBackendLimit(1));
    }

    @Override
    public void close() {}
  }

  @BeforeEach
  void start() {
    embedded =
        new EmbeddedService(
            data,
            EmbeddedService.DEFAULTS,
            () -> Stores.around(Stores.open(data), this::failIfTold, method -> {}),
            kept -> {
              results = kept;
              return new ObedientBackend();
            });
  }

  private void failIfTold(String method) {
    if (method.equals("details") && failNextReading.getAndSet(false)) {
      throw new StoreException("reading a job", new IOException("told to"));
    }
  }

  @AfterEach
  void stop() {
    embedded.close();
  }

  @Test
  void aQueryThatWaitedReachesTheBackendExactlyAsItWasSubmitted() throws InterruptedException {
    SqlType struct =
        new SqlType.Struct(
            List.of(
                new Column("a", new SqlType.Array(SqlType.Scalar.INT64)),
                new Column("b", SqlType.Scalar.STRING)));
    SqlValue value =
        new SqlValue.Struct(
            List.of(
                new SqlValue.Array(List.of(new SqlValue.Scalar("1"), SqlValue.NULL)),
                new SqlValue.Scalar("null \0 é")));
    QuerySpec query =
        new QuerySpec(
            "SELECT @p",
            List.of(
                new QueryParameter("p", struct, value),
                new QueryParameter(null, struct, SqlValue.NULL)),
            "sales",
            new TableId(ALPHA, "d", "t"),
            true);
    submit("first", "SELECT 1");
    JobRecord second = embedded.queries().submit(ME, submission("second", null, query, 0)).join();
    assertThat(second.status().state()).isEqualTo(JobState.PENDING);
    // So that it can only come from the store.
    begun.take();
    restart();

    begun.take().succeed();

    assertThat(begun.take().job.details()).isEqualTo(second.details());
    assertThat(second.details().query().spec()).isEqualTo(query);
  }

  @Test
  void aCancelledQueryKeepsItsPlaceUntilItsWorkHasStopped() throws InterruptedException {
    submit("first", "SELECT 1");
    submit("second", "SELECT 2");
    Begun first = begun.take();

    embedded.queries().cancel(ME, key("alpha/first")).join();
    first.cancelled.join();
    assertThat(job("second", 0).state()).isEqualTo(JobState.PENDING);
    first.outcome.complete(Optional.of(new JobError("invalidQuery", "interrupted")));

    assertThat(job("first", LONG).error().reason()).isEqualTo("stopped");
    assertThat(job("second", 0).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aJobTimeoutStopsTheWork() throws InterruptedException {
    embedded.queries().submit(ME, submission("j", null, QuerySpec.of("SELECT 1"), 2_000)).join();
    Begun work = begun.take();

    embedded.advance(Duration.ofSeconds(2));
    work.cancelled.join();
    work.succeed();

    assertThat(job("j", LONG).error().message()).endsWith("Job timed out after 2000 ms");
  }

  @Test
  void waitingForTheEndOfALeaseDoesNotRenewIt() {
    embedded.service().submit(ME, Fixtures.lease(key("alpha/j")), 0).join();
    var end = embedded.queries().job(ME, key("alpha/j"), LONG);

    embedded.advance(Duration.ofSeconds(60));

    assertThat(end.join().status().error().message()).startsWith("Lease expired");
  }

  @Test
  void aQueryIsNoLease() {
    submit("j", "SELECT 1");

    assertThat(refusalOf(embedded.service().finish(ME, key("alpha/j"), null)))
        .hasMessageContaining("is a query, not a lease");
    assertThat(job("j", 0).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aReadOnlyQueryIsRunAgainAfterThreeRestartsAtMost() throws InterruptedException {
    submit("j", "SELECT 1");
    for (int tries = 1; tries <= 4; tries++) {
      assertThat(begun.take().job.status().run().tries()).isEqualTo(tries);
      restart();
    }

    assertThat(job("j", LONG).error().message()).contains("restarted 4 times");
    assertThat(begun).isEmpty();
  }

  @Test
  void aQueryStartsAlthoughItsTextCouldNotBeReadAtFirst() throws InterruptedException {
    submit("j", "SELECT 1");
    begun.take();
    failNextReading.set(true);

    restart();

    assertThat(begun.take().job.details().query().spec().text()).isEqualTo("SELECT 1");
    assertThat(failNextReading).isFalse();
  }

  @Test
  void theRowsOfAnEarlierTryAreNeverServedForALaterOne() throws InterruptedException {
    submit("j", "SELECT 1");
    try (ResultWriter stale = results.write(begun.take().job.resultId(), List.of())) {
      stale.commit();
    }
    restart();

    // As if another instance ran it, and kept the rows.
    begun.take().succeed();

    JobRecord done = embedded.queries().job(ME, key("alpha/j"), LONG).join();
    assertThat(refusalOf(embedded.queries().rows(ME, done, 0, 1)))
        .hasMessageContaining("Run the query again");
  }

  @Test
  void aStatementThatMayHaveWrittenIsNeverRunTwice() throws InterruptedException {
    submit("j", "INSERT t VALUES (1)");
    begun.take();

    restart();

    assertThat(job("j", LONG).error().message()).contains("outcome is unknown");
    assertThat(begun).isEmpty();
  }

  @Test
  void aQueryCancelledBeforeARestartIsNotRunAgain() throws InterruptedException {
    submit("j", "SELECT 1");
    begun.take();
    embedded.queries().cancel(ME, key("alpha/j")).join();

    restart();

    assertThat(job("j", LONG).error().reason()).isEqualTo("stopped");
    assertThat(begun).isEmpty();
  }

  @Test
  void aWriteThatCommittedSucceedsAlthoughItWasCancelled() throws InterruptedException {
    submit("j", "INSERT t VALUES (1)");
    Begun work = begun.take();

    embedded.queries().cancel(ME, key("alpha/j")).join();
    work.succeed();

    assertThat(((Progress.Done) job("j", LONG).progress()).reason()).isEqualTo(EndReason.SUCCEEDED);
  }

  @Test
  void aWriteCancelledJustBeforeARestartIsNotSaidToHaveStopped() throws InterruptedException {
    submit("j", "INSERT t VALUES (1)");
    begun.take();
    embedded.queries().cancel(ME, key("alpha/j")).join();

    restart();

    assertThat(job("j", LONG).error().message()).contains("outcome is unknown");
  }

  @Test
  void closingCancelsRunningQueriesAndLeavesTheirJobsToTheNextLeader() throws InterruptedException {
    submit("j", "SELECT 1");
    Begun work = begun.take();

    ((QueryService) embedded.queries()).close();
    work.cancelled.join();
    work.outcome.complete(Optional.of(new JobError("stopped", "cancelled")));
    restart();

    assertThat(begun.take().job.status().run().tries()).isEqualTo(2);
  }

  @Test
  void aRepeatedRequestGetsTheSameJobForFifteenMinutesAcrossARestart() {
    embedded.advance(Duration.ofMinutes(10));
    JobKey first = request("r1", "SELECT 1");
    assertThat(request("r1", "SELECT 1")).isEqualTo(first);
    assertThat(request("r2", "SELECT 1")).isNotEqualTo(first);
    assertThat(request("r1", "SELECT 2")).isNotEqualTo(first);

    embedded.restart(Duration.ofMinutes(15), EmbeddedService.DEFAULTS);
    assertThat(request("r1", "SELECT 1")).isEqualTo(first);

    embedded.advance(Duration.ofMillis(1));
    assertThat(request("r1", "SELECT 1")).isNotEqualTo(first);
  }

  @Test
  void adminDdlPassesAQueueThatAdmitsNothingAndIsInNoList() {
    submit("busy", "SELECT 1");
    submit(
        "off",
        "ALTER PROJECT SET OPTIONS (`region-us.default_interactive_query_queue_timeout_ms` = -1)");
    assertThat(refusalOf(submitting("denied", "SELECT 2")).kind())
        .isEqualTo(Refusal.Kind.ADMISSION_DENIED);

    JobRecord ddl =
        submit("ddl", "CREATE RESERVATION `admin.region-us.prod` OPTIONS (slot_capacity = 50)");
    restart();

    assertThat(ddl.status().state()).isEqualTo(JobState.DONE);
    assertThat(ddl.details().query().statementType()).isEqualTo("CREATE_RESERVATION");
    assertThat(embedded.queries().job(ME, key("alpha/ddl"), 0).join()).isEqualTo(ddl);
    assertThat(reservations()).containsExactly("prod");
    JobFilter all =
        new JobFilter(ALPHA, EnumSet.allOf(JobState.class), null, 0, Long.MAX_VALUE, null, 10);
    assertThat(embedded.queries().list(ME, all).join().jobs())
        .extracting(job -> job.status().job().key().id())
        .containsExactly("busy");
  }

  @Test
  void aScriptStopsAtItsFirstFailureAndSaysWhere() {
    JobRecord script =
        submit(
            "script",
            """
            CREATE RESERVATION `admin.region-us.a` OPTIONS (slot_capacity = 50);
            DROP RESERVATION IF EXISTS `admin.region-us.missing`;
              DROP RESERVATION `admin.region-us.missing`;
            CREATE RESERVATION `admin.region-us.b` OPTIONS (slot_capacity = 50);
            """);

    assertThat(script.status().error())
        .isEqualTo(new JobError("notFound", "Not found: Reservation admin:US.missing at [3:3]"));
    assertThat(reservations()).containsExactly("a");
  }

  @Test
  void aJobThatBypassedTheQueueShowsHowLongItTook() {
    JobStatus status =
        embedded
            .service()
            .bypassQueue(ME, Fixtures.lease(key("alpha/j")), 3_000, administer -> null)
            .join();

    assertThat(status.run().startedAt()).isEqualTo(ManualTime.START - 3_000);
    assertThat(((Progress.Done) status.progress()).endedAt()).isEqualTo(ManualTime.START);
  }

  @Test
  void aViewQueryUnderATakenIdIsRefusedBeforeItRuns() {
    submit("taken", "SELECT 1");
    String slow =
        "SELECT SLEEP_MS(600000) FROM `region-us`.INFORMATION_SCHEMA.EFFECTIVE_PROJECT_OPTIONS";

    assertThat(refusalOf(submitting("taken", slow)).kind()).isEqualTo(Refusal.Kind.DUPLICATE);
    assertThat(data.resolve("history")).doesNotExist();
  }

  @Test
  void ddlUnderATakenIdOrInADryRunChangesNothing() {
    String ddl = "CREATE RESERVATION `admin.region-us.prod` OPTIONS (slot_capacity = 50)";
    submit("taken", "SELECT 1");

    assertThat(refusalOf(submitting("taken", ddl)).kind()).isEqualTo(Refusal.Kind.DUPLICATE);
    assertThat(embedded.queries().dryRun(ME, submission(null, null, QuerySpec.of(ddl), 0)).join())
        .isEqualTo(new Queries.DryRun(Location.US, "CREATE_RESERVATION", List.of()));
    assertThat(reservations()).isEmpty();
  }

  private static Queries.Submission submission(
      String id, String requestId, QuerySpec query, long timeoutMs) {
    return new Queries.Submission(
        ALPHA, id, null, Priority.INTERACTIVE, timeoutMs, Labels.NONE, requestId, query, null);
  }

  private CompletableFuture<JobRecord> submitting(String id, String sql) {
    return embedded.queries().submit(ME, submission(id, null, QuerySpec.of(sql), 0));
  }

  private JobRecord submit(String id, String sql) {
    return submitting(id, sql).join();
  }

  private JobKey request(String requestId, String sql) {
    Queries.Submission submission = submission(null, requestId, QuerySpec.of(sql), 0);
    return embedded.queries().submit(ME, submission).join().status().job().key();
  }

  private JobStatus job(String id, long waitMs) {
    return embedded.queries().job(ME, key("alpha/" + id), waitMs).join().status();
  }

  private List<String> reservations() {
    RegionalProject admin = reservation("prod").admin();
    return embedded.service().catalog(ME, catalog -> catalog.reservations(admin)).join().stream()
        .map(each -> each.id().name())
        .toList();
  }

  private void restart() {
    embedded.restart(Duration.ZERO, EmbeddedService.DEFAULTS);
  }
}
