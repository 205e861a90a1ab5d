package io.sluice.store;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.lease;
import static io.sluice.testing.Fixtures.reservation;
import static io.sluice.testing.Fixtures.withTarget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Edition;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.GeneratedIds;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.model.TraceContext;
import io.sluice.testing.Stores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds on every database. */
abstract class StoreTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final Placement PROD = new Placement(reservation("prod"), 7);
  private static final Store.Checkpoint CHECKPOINT = new Store.Checkpoint(1234, 56);

  @TempDir Path data;
  Store store;
  private long sequence;

  @BeforeEach
  void open() {
    store = Stores.open(data);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void everyFieldOfAJobComesBackAtEachStageOfItsLife() {
    TraceContext trace = TraceContext.parse("00-" + "ab".repeat(16) + "-" + "cd".repeat(8) + "-01");
    JobRequest request =
        new JobRequest(
            key("example.com:p/J_1"), Location.US, JobKind.LEASE, Priority.BATCH, 11, 22, trace);
    Job job = new Job(3, request, ME, 44, new QueueTimeout(55));
    Progress.Running stopping = new Progress.Running(66, 2, EndReason.JOB_TIMEOUT);
    JobError failure = JobError.reported("größer als 💥 '; --");

    JobStatus pending = new JobStatus(job, PROD, Progress.PENDING);
    commit(new Event.JobSubmitted(44, pending, JobDetails.NONE));
    assertThat(unfinishedAfterReopening()).containsExactly(pending);

    JobStatus running = new JobStatus(job, PROD, stopping);
    commit(new Event.JobStopping(66, running));
    assertThat(unfinishedAfterReopening()).containsExactly(running);

    JobStatus done =
        new JobStatus(job, PROD, new Progress.Done(stopping, 77, EndReason.FAILED, failure));
    commit(new Event.JobEnded(77, done));
    assertThat(unfinishedAfterReopening()).isEmpty();
    assertThat(store.findFinished(List.of(job.key(), key("other/J_1"))))
        .containsExactly(Map.entry(job.key(), done));
    assertThat(store.checkpoint()).isEqualTo(CHECKPOINT);
  }

  @Test
  void aFinishedJobKeepsWhatOnlyTheStoreKnows() throws SQLException {
    JobStatus job = waiting("alpha/j1", PROD);
    JobDetails details = new JobDetails(Labels.of(Map.of("team", "a\"b")), "request-1", null);
    Placement onDemand = Placement.onDemand(job.job().project(), Location.US);
    commit(new Event.JobSubmitted(0, job, details), ended(job.job(), onDemand, 5));

    assertThat(
            rows(
                "SELECT labels, request_id, submitted_reservation, reservation FROM finished_jobs"))
        .containsExactly("{\"team\":\"a\\\"b\"} request-1 admin:US.prod null");
  }

  @Test
  void generatedIdsWithTheSameIndexKeyAreToldApart() {
    String id = GeneratedIds.next(1_800_000_000_000L);
    JobStatus alpha = waiting("alpha/" + id, PROD);
    commit(submitted(alpha), ended(alpha.job(), PROD, 1));

    assertThat(IdKeys.of(key("beta/" + id))).isEqualTo(IdKeys.of(alpha.job().key()));
    assertThat(store.findFinished(List.of(key("beta/" + id), alpha.job().key())))
        .containsOnlyKeys(alpha.job().key());
  }

  @Test
  void waitingJobsFollowTheMovesThatCameAfterThem() {
    Placement other = new Placement(reservation("other"), 8);
    Placement onDemand = Placement.onDemand(new ProjectId("alpha"), Location.US);
    JobStatus movedTwice = waiting("alpha/twice", PROD);
    JobStatus started = waiting("alpha/started", PROD);
    JobStatus neighbour = waiting("beta/stays", PROD);
    commit(submitted(movedTwice), submitted(started), submitted(neighbour));
    commit(
        new Event.JobStarted(
            1, new JobStatus(started.job(), PROD, new Progress.Running(1, 1, null))),
        moved("alpha", PROD, other));
    JobStatus later = waiting("alpha/later", PROD);
    commit(submitted(later), moved("alpha", other, onDemand));
    store.prune(100 * DAY, 1000);

    assertThat(unfinishedAfterReopening())
        .extracting(JobStatus::placement)
        .containsExactly(onDemand, PROD, PROD, PROD);
  }

  @Test
  void theCatalogueIsWhatItsLogLeavesInForce() throws SQLException {
    Reservation first = new Reservation(reservation("prod"), 1, withTarget(1), 10, 10);
    ReservationSettings settings =
        new ReservationSettings(
            1, 2, 3, true, Edition.ENTERPRISE_PLUS, Labels.of(Map.of("a", "b")));
    Reservation second = new Reservation(first.id(), 1, settings, 10, 20);
    Assignment kept = assignment("kept", "projects/alpha");
    Assignment gone = assignment("gone", "folders/12");
    TimeoutOption option = new TimeoutOption(new ProjectId("alpha"), Location.US, Priority.BATCH);
    TimeoutOption cleared = new TimeoutOption(new ProjectId("beta"), Location.US, Priority.BATCH);
    commit(
        new Event.ReservationChanged(10, Principal.CONFIGURATION, Event.Action.CREATE, first),
        new Event.ReservationChanged(20, ME, Event.Action.UPDATE, second),
        new Event.AssignmentChanged(30, ME, Event.Action.CREATE, kept),
        new Event.AssignmentChanged(30, ME, Event.Action.CREATE, gone),
        new Event.AssignmentChanged(40, ME, Event.Action.DELETE, gone),
        new Event.QueueTimeoutChanged(50, ME, option, QueueTimeout.NO_QUEUEING),
        new Event.QueueTimeoutChanged(50, ME, cleared, new QueueTimeout(5)),
        new Event.QueueTimeoutChanged(60, ME, cleared, null));
    assertThat(
            rows(
                "SELECT changed_at, changed_by, action FROM reservation_changes ORDER BY position"))
        .containsExactly("10 configuration CREATE", "20 me@example.com UPDATE");

    store.prune(100 * DAY, 1000);

    assertThat(rows("SELECT action FROM reservation_changes")).containsExactly("UPDATE");
    assertThat(store.catalog())
        .containsExactly(
            new Event.ReservationChanged(20, ME, Event.Action.CREATE, second),
            new Event.AssignmentChanged(30, ME, Event.Action.CREATE, kept),
            new Event.QueueTimeoutChanged(50, ME, option, QueueTimeout.NO_QUEUEING));
  }

  @Test
  void retentionCountsFromAJobsEndAndGoesInSteps() {
    List<JobKey> old = finish(5, DAY);
    List<JobKey> recent = finish(2, 2 * DAY);
    JobStatus unfinished = waiting("alpha/unfinished", PROD);
    commit(submitted(unfinished));

    assertThat(store.prune(31 * DAY + 1, 3)).isTrue();
    assertThat(store.findFinished(old)).containsOnlyKeys(old.subList(3, 5));
    assertThat(store.prune(31 * DAY + 1, 3)).isFalse();

    assertThat(store.findFinished(old)).isEmpty();
    assertThat(store.findFinished(recent)).containsOnlyKeys(recent);
    assertThat(unfinishedAfterReopening()).containsExactly(unfinished);
  }

  @Test
  void theLogsOutliveTheJobsThatDependOnThem() throws SQLException {
    Reservation prod = new Reservation(reservation("prod"), 1, withTarget(1), 0, 0);
    Placement other = new Placement(reservation("other"), 8);
    JobStatus job = waiting("beta/long", PROD);
    commit(
        new Event.ReservationChanged(0, ME, Event.Action.CREATE, prod),
        submitted(job),
        moved("beta", PROD, other),
        new Event.ReservationChanged(2, ME, Event.Action.DELETE, prod));
    String logs = "SELECT (SELECT count(*) FROM queue_moves), count(*) FROM reservation_changes";

    store.prune(31 * DAY, 1000);
    assertThat(rows(logs)).containsExactly("1 2");
    commit(ended(job.job(), other, 32 * DAY));
    store.prune(61 * DAY, 1000);
    assertThat(rows(logs)).containsExactly("1 2");
    store.prune(63 * DAY, 1000);
    assertThat(rows(logs)).containsExactly("0 0");
  }

  @Test
  void pastItsSizeTheStoreDropsTheOldestJobsAndStopsGrowing() throws Exception {
    store.close();
    store = Stores.open(new StoreSettings(data, Duration.ofDays(30), 500_000));
    List<JobKey> first = finish(500, 1);
    List<JobKey> last = first;
    for (int round = 0; round < 30; round++) {
      last = finish(500, 2);
      while (store.prune(3, 250)) {}
    }

    assertThat(store.findFinished(first)).isEmpty();
    assertThat(store.findFinished(last)).hasSize(500);
    store.close();
    assertThat(storedBytes()).isBetween(400_000L, 800_000L);
  }

  /** What the closed store takes, measured behind its back. */
  abstract long storedBytes() throws Exception;

  @Test
  void aFailedCommitStoresNothing() {
    JobStatus job = waiting("alpha/j1", PROD);
    Event change =
        new Event.AssignmentChanged(1, ME, Event.Action.CREATE, assignment("a", "projects/p"));

    assertThatThrownBy(() -> commit(change, submitted(job), submitted(job)))
        .isInstanceOf(StoreException.class);

    assertThat(unfinishedAfterReopening()).isEmpty();
    assertThat(store.catalog()).isEmpty();
  }

  @Test
  void aFolderInUseIsRefused() {
    assertThatThrownBy(() -> Stores.open(data))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(data + " is in use by another Sluice process");
  }

  @Test
  void aStoreFromANewerVersionIsRefused() throws SQLException {
    store.close();
    rows("INSERT INTO formats VALUES (99) RETURNING format");

    assertThatThrownBy(this::open)
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("newer version of Sluice (format 99");
    assertThat(rows("SELECT epoch FROM checkpoint")).containsExactly("1");
  }

  @Test
  void onceTheEpochHasMovedOnNothingIsStoredDeletedOrConfirmed() throws SQLException {
    List<JobKey> old = finish(1, 0);
    store.confirmLead();
    rows("UPDATE checkpoint SET epoch = epoch + 1 RETURNING epoch");

    assertThat(
            List.<ThrowingCallable>of(
                store::confirmLead,
                () -> commit(submitted(waiting("alpha/late", PROD))),
                () -> store.prune(100 * DAY, 1000),
                () -> store.startWith(new SlotSettings(1, 2, 3))))
        .allSatisfy(call ->
            assertThatThrownBy(call)
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("another instance has taken the lead"));
    assertThat(unfinishedAfterReopening()).isEmpty();
    assertThat(store.findFinished(old)).containsOnlyKeys(old);
    assertThat(rows("SELECT count(*) FROM slot_changes")).containsExactly("0");
  }

  @Test
  void manyJobsAreFoundAtOnceAmongManyThatDoNotExist() {
    List<JobKey> finished = finish(70, 0);
    List<JobKey> asked = new ArrayList<>(finished);
    IntStream.range(0, 70).forEach(number -> asked.add(key("alpha/none" + number)));

    assertThat(store.findFinished(asked)).containsOnlyKeys(finished);
  }

  void commit(Event... events) {
    store.commit(List.of(events), CHECKPOINT);
  }

  private List<JobStatus> unfinishedAfterReopening() {
    store.close();
    open();
    List<JobStatus> jobs = new ArrayList<>();
    store.forEachUnfinished(jobs::add);
    return jobs;
  }

  List<JobKey> finish(int count, long at) {
    List<JobStatus> jobs =
        Stream.generate(() -> waiting("alpha/j" + sequence, PROD)).limit(count).toList();
    commit(
        jobs.stream()
            .flatMap(job -> Stream.of(submitted(job), ended(job.job(), PROD, at)))
            .toArray(Event[]::new));
    return jobs.stream().map(job -> job.job().key()).toList();
  }

  private JobStatus waiting(String name, Placement placement) {
    Job job = new Job(++sequence, lease(key(name)).request(), ME, 0, new QueueTimeout(1000));
    return new JobStatus(job, placement, Progress.PENDING);
  }

  private Event moved(String project, Placement from, Placement to) {
    return new Event.QueueMoved(
        1, new ProjectId(project), from, to, sequence, new PerPriority<>(1, 0));
  }

  private static Event submitted(JobStatus job) {
    return new Event.JobSubmitted(0, job, JobDetails.NONE);
  }

  private static Event ended(Job job, Placement placement, long at) {
    return new Event.JobEnded(
        at, new JobStatus(job, placement, new Progress.Done(null, at, EndReason.CANCELLED, null)));
  }

  private static Assignment assignment(String name, String assignee) {
    return new Assignment(
        new AssignmentId(reservation("prod"), name),
        Resource.parse(assignee),
        Assignment.JobType.QUERY);
  }

  List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = Stores.connect(data);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
