package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.ORGANIZATION;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.reservation;
import static io.sluice.testing.Fixtures.withTarget;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.RegionalProject;
import io.sluice.model.Reservation;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.model.WaitReason;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import io.sluice.testing.ManualTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartTest extends ServiceFixture {
  private static final RegionalProject ADMIN = reservation("prod").admin();
  private static final ProjectId A = new ProjectId("a");

  @Test
  void jobsComeBackAsTheyWereAndKeepTheirOrder() {
    List<JobStatus> before = Stream.of("a/1", "a/2", "a/3").map(id -> submit(id).status()).toList();

    restart();

    assertThat(Stream.of("a/1", "a/2", "a/3").map(this::status)).isEqualTo(before);
    assertThat(submit("a/4").standing()).isEqualTo(new JobView.Waiting(3, WaitReason.TARGET));
    finish("a/1");
    assertThat(fate("a/2")).isEqualTo("RUNNING");
  }

  @Test
  void downtimeCountsTowardQueueDeadlinesButNotTowardSilence() {
    submit("a/running");
    submit("a/patient");
    TimeoutOption option = new TimeoutOption(A, Location.US, Priority.INTERACTIVE);
    administer(new Command.SetQueueTimeout(option, new QueueTimeout(ofHours(1).toMillis())));
    submit("a/impatient");

    embedded.restart(ofHours(2), ONE_AT_A_TIME);

    assertThat(fate("a/impatient")).isEqualTo("QUEUE_TIMEOUT");
    embedded.advance(ofSeconds(59));
    assertThat(fate("a/running")).isEqualTo("RUNNING");
    assertThat(fate("a/patient")).isEqualTo("PENDING");
    embedded.advance(ofSeconds(1));
    assertThat(fate("a/running")).isEqualTo("LEASE_EXPIRED");
  }

  @Test
  void aCancellationSurvives() {
    submit("a/j");
    service().cancel(ME, key("a/j")).join();

    restart();

    assertThat(finish("a/j").status().error().reason()).isEqualTo("stopped");
  }

  @Test
  void aNewReservationInheritsNothingFromADeletedNamesake() {
    submit("a/old");
    administer(new Command.DeleteReservation(reservation("prod"), true));

    restart();

    assertThat(submit("a/new").status().state()).isEqualTo(JobState.RUNNING);
    assertThat(status("a/old").placement()).isNotEqualTo(status("a/new").placement());
    assertThat(fate("a/old")).isEqualTo("RUNNING");
  }

  @Test
  void aQueueThatMovedIsStillWhereItWent() {
    submit("b/holder");
    administer(new Command.CreateReservation(reservation("own"), withTarget(1)));
    administer(new Command.CreateAssignment(reservation("own"), "x", A, Assignment.JobType.QUERY));
    submit("a/running");
    submit("a/waiting");
    administer(new Command.DeleteAssignment(new AssignmentId(reservation("own"), "x")));

    restart();

    assertThat(status("a/running").pool()).isEqualTo(reservation("own"));
    assertThat(status("a/waiting").pool()).isEqualTo(reservation("prod"));
  }

  @Test
  void timeGoesOnWhenTheClockIsSetBackEvenAcrossARestart() {
    embedded.time.stepWallClock(ofHours(-1));
    embedded.advance(ofSeconds(10));
    assertThat(submit("a/1").status().job().createdAt()).isEqualTo(ManualTime.START + 10_000);

    restart();
    embedded.advance(ofSeconds(5));
    assertThat(submit("a/2").status().job().createdAt()).isEqualTo(ManualTime.START + 15_000);

    embedded.time.stepWallClock(ofHours(1).plusSeconds(7));
    assertThat(submit("a/3").status().job().createdAt()).isEqualTo(ManualTime.START + 22_000);
  }

  @Test
  void declarationsUndoChangesToWhatTheyDeclareBeforeAnyJobStarts() {
    submit("a/1");
    submit("a/2");
    submit("a/3");
    Labels labels = Labels.of(Map.of("kept", "yes"));
    administer(
        new Command.UpdateReservation(
            reservation("prod"), new ReservationPatch(500L, null, null, null, null, labels)));

    embedded.restart(Duration.ZERO, declaring(Fixtures.sharedPool(2)));

    assertThat(Stream.of("a/2", "a/3").map(this::fate)).containsExactly("RUNNING", "PENDING");
    assertThat(service().catalog(ME, catalog -> catalog.reservations(ADMIN)).join())
        .extracting(Reservation::settings)
        .containsExactly(new ReservationSettings(100, 0, 2, false, Edition.ENTERPRISE, labels));
  }

  @Test
  void unchangedDeclarationsChangeNothing() {
    var before = service().catalog(ME, catalog -> catalog.reservations(ADMIN)).join();

    embedded.restart(ofHours(1), ONE_AT_A_TIME);

    assertThat(service().catalog(ME, catalog -> catalog.reservations(ADMIN)).join())
        .isEqualTo(before);
  }

  @Test
  void declarationsMoveAndRemoveTheirOwnAssignmentsAndLeaveOthers() {
    administer(new Command.CreateAssignment(reservation("prod"), "x", A, Assignment.JobType.QUERY));

    embedded.restart(Duration.ZERO, declaring(prodAndOther(List.of(ORGANIZATION))));
    assertThat(assignments()).containsExactly("other organizations/1", "prod projects/a");

    embedded.restart(Duration.ZERO, declaring(prodAndOther(List.of())));
    assertThat(assignments()).containsExactly("prod projects/a");
  }

  @Test
  void aDeclarationThatIsRefusedAppliesNoneAndReleasesTheStore() {
    embedded.settle();
    Declarations bad = prodAndOther(List.of(ORGANIZATION, Resource.parse("folders/9")));

    assertThatThrownBy(() -> embedded.restart(Duration.ZERO, declaring(bad)))
        .hasMessageContaining("Unknown folder folders/9");

    embedded.restart(Duration.ZERO, EmbeddedService.DEFAULTS);
    assertThat(assignments()).containsExactly("prod organizations/1");
  }

  private static Declarations prodAndOther(List<Resource> assigneesOfOther) {
    return new Declarations(
        List.of(
            new Declarations.DeclaredReservation(reservation("prod"), withTarget(1), List.of()),
            new Declarations.DeclaredReservation(
                reservation("other"), withTarget(1), assigneesOfOther)),
        Map.of());
  }

  private List<String> assignments() {
    return service().catalog(ME, catalog -> catalog.assignments(ADMIN)).join().stream()
        .map(each -> each.id().reservation().name() + " " + each.assignee().path())
        .toList();
  }
}
