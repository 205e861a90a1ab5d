package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes to more jobs than one step may touch. The ledger checks every step on the way. */
class MassChangeTest {
  private static final int JOBS = 5_000;
  private static final long MINUTE = 60_000;
  private static final ReservationId PROD = ReservationId.parse("admin:US.prod");
  private static final AssignmentId EVERYONE = new AssignmentId(PROD, "everyone");
  private static final Resource ORGANIZATION = Hierarchy.FLAT.organization();
  private static final EngineSettings SETTINGS =
      new EngineSettings(100_000, 0, 10, new PerPriority<>(JOBS, JOBS), Hierarchy.FLAT);

  private final Ledger ledger = new Ledger(SETTINGS);
  private final List<Event> events = new ArrayList<>();
  private Engine engine = new Engine(SETTINGS, 0, 0);

  @BeforeEach
  void sendEveryoneToAReservationWithNoSlots() {
    advance(0);
    handle(new Command.CreateReservation(PROD, ReservationSettings.DEFAULTS));
    handle(
        new Command.CreateAssignment(
            PROD, EVERYONE.name(), ORGANIZATION, Assignment.JobType.QUERY));
    setTimeout(MINUTE);
  }

  @Test
  void aMassExpiryGoesInStepsAndInOrder() {
    List<JobKey> jobs = queue("a", JOBS);

    advance(MINUTE);

    assertThat(ended(EndReason.QUEUE_TIMEOUT)).hasSize(Step.BUDGET);
    catchUp();
    assertThat(ended(EndReason.QUEUE_TIMEOUT)).isEqualTo(jobs);
  }

  @Test
  void aPlaceThatFreesDuringAMassExpiryGoesToNoOverdueJob() {
    queue("a", JOBS);
    advance(1);
    List<JobKey> inTime = queue("a-later", 3);
    advance(MINUTE);

    handle(slots(20));
    catchUp();

    assertThat(started()).isEqualTo(inTime.subList(0, 2));
    assertThat(ended(EndReason.QUEUE_TIMEOUT)).hasSize(JOBS);
  }

  @Test
  void anOverdueJobThatAMassExpiryHasYetToReachCannotBeRenewedOrCancelled() {
    List<JobKey> jobs = queue("a", JOBS);
    advance(MINUTE);

    handle(new Command.Renew(jobs.get(JOBS - 1), true));
    handle(new Command.Cancel(jobs.get(JOBS - 2)));

    assertThat(ended(EndReason.QUEUE_TIMEOUT)).endsWith(jobs.get(JOBS - 1), jobs.get(JOBS - 2));
  }

  @Test
  void aNamesakeGetsNoJobOfAReservationThatIsStillBeingEmptied() {
    List<JobKey> jobs = queue("a", JOBS);

    handle(new Command.DeleteReservation(PROD, true));
    handle(new Command.CreateReservation(PROD, ReservationSettings.DEFAULTS));
    handle(slots(100));
    catchUp();

    assertThat(started()).isEmpty();
    assertThat(ended(EndReason.RESERVATION_DELETED)).isEqualTo(jobs);
  }

  @Test
  void aRestartFinishesAMassDeletion() {
    List<JobKey> jobs = queue("a", JOBS);
    handle(new Command.DeleteReservation(PROD, true));
    assertThat(ended(EndReason.RESERVATION_DELETED)).hasSize(Step.BUDGET);

    engine = ledger.restore(1, engine.lastSequence());
    catchUp();

    assertThat(ended(EndReason.RESERVATION_DELETED)).isEqualTo(jobs);
    assertThat(engine.pools()).isEmpty();
  }

  @Test
  void aMoveStartsThousandsInOrderAndANewJobDoesNotOvertakeThem() {
    List<JobKey> jobs = new ArrayList<>(queue("a", JOBS));

    handle(new Command.DeleteAssignment(EVERYONE));
    assertThat(started()).hasSize(Step.BUDGET);
    jobs.add(new JobKey(new ProjectId("a"), "late"));
    handle(submit(jobs.get(JOBS)));
    catchUp();

    assertThat(started()).isEqualTo(jobs);
  }

  @Test
  void jobsThatAMassStartDoesNotReachInTimeExpire() {
    queue("a", JOBS);
    handle(new Command.DeleteAssignment(EVERYONE));

    advance(MINUTE);
    catchUp();

    assertThat(started()).hasSize(Step.BUDGET);
    assertThat(ended(EndReason.QUEUE_TIMEOUT)).hasSize(JOBS - Step.BUDGET);
  }

  @Test
  void anotherPoolsJobDoesNotWaitForTheEndOfAMassChange() {
    queue("a", JOBS);
    handle(new Command.DeleteReservation(PROD, true));
    JobKey bystander = new JobKey(new ProjectId("b"), "j");

    handle(submit(bystander));
    advance(0);

    assertThat(started()).containsExactly(bystander);
    assertThat(ended(EndReason.RESERVATION_DELETED)).hasSizeLessThan(JOBS);
  }

  @Test
  void aJobThatMayNotWaitStillGetsAFreePlaceDuringAMassChange() {
    queue("a", JOBS);
    setTimeout(-1);
    handle(new Command.DeleteReservation(PROD, true));
    JobKey impatient = new JobKey(new ProjectId("b"), "j");

    handle(submit(impatient));

    assertThat(started()).containsExactly(impatient);
  }

  @Test
  void aRaisedBackendLimitIsSharedEquallyAcrossSteps() {
    handle(new Command.DeleteAssignment(EVERYONE));
    for (String project : List.of("a", "b", "c")) {
      queue(project, JOBS, JobKind.QUERY);
    }

    handle(new Command.SetBackendLimit(4_500));
    catchUp();

    assertThat(engine.pools())
        .extracting(pool -> pool.load().interactive().running())
        .containsExactly(0, 1_500, 1_500, 1_500);
  }

  @Test
  void thousandsOfIdleProjectsAreForgotten() {
    handle(new Command.DeleteAssignment(EVERYONE));
    for (int project = 0; project < JOBS; project++) {
      JobKey key = new JobKey(new ProjectId("p" + project), "j");
      engine.handle(submit(key), Principal.ANONYMOUS);
      engine.handle(new Command.Finish(key, null), Principal.ANONYMOUS);
    }

    advance(15 * MINUTE);
    catchUp();

    assertThat(engine.pools()).extracting(PoolStatus::id).containsExactly(PROD);
    assertThat(engine.nextWake()).isEqualTo(Job.NEVER);
  }

  private List<JobKey> queue(String project, int count) {
    return queue(project, count, JobKind.LEASE);
  }

  private List<JobKey> queue(String project, int count, JobKind kind) {
    List<JobKey> keys =
        IntStream.range(0, count)
            .mapToObj(i -> new JobKey(new ProjectId(project), "j" + i))
            .toList();
    record(
        keys.stream()
            .flatMap(key -> engine.handle(submit(key, kind), Principal.ANONYMOUS).stream())
            .toList());
    return keys;
  }

  private static Command submit(JobKey key) {
    return submit(key, JobKind.LEASE);
  }

  private static Command submit(JobKey key, JobKind kind) {
    long ttl = kind == JobKind.LEASE ? JobRequest.LONGEST_LEASE_TTL_MS : 0;
    return new Command.Submit(
        new JobRequest(key, Location.US, kind, Priority.INTERACTIVE, ttl, 0, null),
        JobDetails.NONE);
  }

  private static Command slots(long slots) {
    return new Command.UpdateReservation(
        PROD, new ReservationPatch(slots, null, null, null, null, null));
  }

  private void setTimeout(long millis) {
    handle(
        new Command.SetQueueTimeout(
            new TimeoutOption(ORGANIZATION, Location.US, Priority.INTERACTIVE),
            new QueueTimeout(millis)));
  }

  private void catchUp() {
    for (int steps = 0; engine.nextWake() <= engine.now(); steps++) {
      assertThat(steps).as("steps to catch up").isLessThanOrEqualTo(JOBS / Step.BUDGET + 1);
      advance(engine.now());
    }
  }

  private void advance(long now) {
    step(engine.advance(now));
  }

  private void handle(Command command) {
    step(engine.handle(command, Principal.ANONYMOUS));
  }

  private void step(List<Event> happened) {
    assertThat(happened)
        .filteredOn(Event.JobEvent.class::isInstance)
        .hasSizeLessThanOrEqualTo(2 * Step.BUDGET);
    record(happened);
  }

  private void record(List<Event> happened) {
    ledger.check(happened, engine);
    events.addAll(happened);
  }

  private List<JobKey> started() {
    return jobsWith(progress -> progress instanceof Progress.Running);
  }

  private List<JobKey> ended(EndReason reason) {
    return jobsWith(progress -> progress instanceof Progress.Done done && done.reason() == reason);
  }

  private List<JobKey> jobsWith(Predicate<Progress> progress) {
    return events.stream()
        .filter(Event.JobEvent.class::isInstance)
        .map(event -> ((Event.JobEvent) event).status())
        .filter(status -> progress.test(status.progress()))
        .map(status -> status.job().key())
        .toList();
  }
}
