package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.lease;
import static io.sluice.testing.Fixtures.refusalOf;
import static io.sluice.testing.Fixtures.reservation;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.access.Access;
import io.sluice.access.Binding;
import io.sluice.access.Permission;
import io.sluice.access.Roles;
import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Fixtures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where a role must be bound. What each role allows is in the table of the HTTP tests. */
class PermissionsTest extends ServiceFixture {
  private static final ProjectId ALPHA = new ProjectId("alpha");
  private static final ProjectId ADMIN = new ProjectId("admin");
  private static final ReservationId PROD = reservation("prod");
  private static final AssignmentId ASSIGNMENT = new AssignmentId(PROD, "x");
  private static final Command.Admin ASSIGN =
      new Command.CreateAssignment(PROD, "x", ALPHA, Assignment.JobType.QUERY);

  @Test
  void aRoleIsInheritedDownwardOnly() {
    Resource.Folder folder = new Resource.Folder("7");
    Hierarchy tree =
        new Hierarchy(Hierarchy.FLAT.organization(), Set.of(folder), Map.of(ALPHA, folder));
    Access access = Access.of(tree, List.of(new Binding(ME, Set.of(Permission.JOBS_GET), folder)));

    assertThat(List.of(ALPHA, folder, ADMIN, tree.organization()))
        .filteredOn(resource -> access.allows(ME, Permission.JOBS_GET, resource))
        .containsExactly(ALPHA, folder);
    assertThat(access.allows(new Principal("you"), Permission.JOBS_GET, ALPHA)).isFalse();
  }

  @Test
  void aBindingForEveryoneLeavesOutWhoHasNoToken() {
    Access access =
        Access.of(
            Hierarchy.FLAT,
            List.of(new Binding(Binding.EVERYONE, Set.of(Permission.JOBS_GET), ALPHA)));

    assertThat(access.allows(ME, Permission.JOBS_GET, ALPHA)).isTrue();
    assertThat(access.allows(Principal.ANONYMOUS, Permission.JOBS_GET, ALPHA)).isFalse();
  }

  @Test
  void aDenialIsTheSameWhetherOrNotTheThingExists() {
    submit("alpha/there");
    adminOf(new ProjectId("beta"));

    for (String id : List.of("alpha/there", "alpha/absent")) {
      assertDenied(service().job(ME, key(id)), "jobs.get", "projects/alpha");
      assertDenied(submitting(id, 0), "jobs.create", "projects/alpha");
      assertDenied(service().cancel(ME, key(id)), "jobs.update", "projects/alpha");
    }
    for (ReservationId id : List.of(PROD, reservation("absent"))) {
      assertDenied(
          service().catalog(ME, all -> all.reservation(id)), "reservations.get", "projects/admin");
      assertDenied(service().poolJobs(ME, id, 0, 1), "jobs.listAll", "projects/admin");
      assertDenied(
          trying(new Command.DeleteReservation(id, false)),
          "reservations.delete",
          "projects/admin");
    }
  }

  @Test
  void anAssignmentNeedsThePermissionOnTheAdminProjectAndOnTheAssignee() {
    adminOf(ALPHA);
    assertDenied(trying(ASSIGN), "reservationAssignments.create", "projects/admin");
    adminOf(ADMIN);
    assertDenied(trying(ASSIGN), "reservationAssignments.create", "projects/alpha");
    adminOf(ADMIN, ALPHA);
    administer(ASSIGN);

    Command.Admin delete = new Command.DeleteAssignment(ASSIGNMENT);
    adminOf(ADMIN);
    assertDenied(trying(delete), "reservationAssignments.delete", "projects/alpha");
    adminOf(ALPHA);
    assertDenied(trying(delete), "reservationAssignments.delete", "projects/admin");
  }

  @Test
  void aMoveNeedsBothReservationsAndTheAssignee() {
    ReservationId other = ReservationId.parse("other:US.prod");
    administer(new Command.CreateReservation(other, ReservationSettings.DEFAULTS));
    administer(ASSIGN);
    Command.Admin move = new Command.MoveAssignment(ASSIGNMENT, other, null);

    adminOf(ADMIN, ALPHA);
    assertDenied(trying(move), "reservationAssignments.create", "projects/other");
    adminOf(other.project(), ALPHA);
    assertDenied(trying(move), "reservationAssignments.delete", "projects/admin");
    adminOf(other.project(), ADMIN);
    assertDenied(trying(move), "reservationAssignments.delete", "projects/alpha");
    adminOf(other.project(), ADMIN, ALPHA);
    assertThat(trying(move).join()).hasSize(2);
  }

  @Test
  void deletingByForceNeedsWhatDeletingEachAssignmentNeeds() {
    adminOf(ADMIN);

    assertDenied(
        trying(new Command.DeleteReservation(PROD, true)),
        "reservationAssignments.delete",
        "organizations/1");
  }

  @Test
  void theListOfPoolsShowsOnlyWhatTheCallerMaySee() {
    administer(
        new Command.CreateReservation(ReservationId.parse("alpha:US.own"), Fixtures.withTarget(1)));
    adminOf(ALPHA);
    service().submit(ME, lease(key("alpha/job")), 0).join();

    assertThat(service().pools(ME).join())
        .extracting(pool -> pool.id().label())
        .containsExactly("alpha:US.own");
  }

  @Test
  void aChangeIsLoggedWithItsAuthorOnlyIfItIsCommitted() {
    List<String> lines = new CopyOnWriteArrayList<>();
    Logger audit = Logger.getLogger("io.sluice.audit");
    Handler listener =
        new java.util.logging.StreamHandler() {
          @Override
          public synchronized void publish(LogRecord line) {
            lines.add(line.getMessage());
          }
        };
    embedded.settle();
    audit.addHandler(listener);
    try {
      administer(ASSIGN);
      administer(
          new Command.SetQueueTimeout(
              new TimeoutOption(ALPHA, Location.US, Priority.BATCH), new QueueTimeout(5)));
      embedded.settle();
      beforeStoreCall =
          method -> {
            if (method.equals("commit")) {
              throw new IllegalStateException("the disk is gone");
            }
          };
      refusalOf(trying(new Command.DeleteAssignment(ASSIGNMENT)));
      service().close();
    } finally {
      audit.removeHandler(listener);
    }

    assertThat(lines)
        .containsExactly(
            "me@example.com created assignment admin:US.prod.x (assignee=projects/alpha job_type=QUERY)",
            "me@example.com set default_batch_query_queue_timeout_ms of projects/alpha in US to 5");
  }

  private void adminOf(Resource... resources) {
    Set<Permission> role = Roles.PREDEFINED.get("roles/bigquery.admin");
    List<Binding> bindings = Stream.of(resources).map(on -> new Binding(ME, role, on)).toList();
    embedded.restart(Duration.ZERO, EmbeddedService.settings(Access.of(Hierarchy.FLAT, bindings)));
  }

  private CompletableFuture<List<Event.AdminEvent>> trying(Command.Admin command) {
    return service().administer(ME, command);
  }

  private static void assertDenied(CompletableFuture<?> request, String permission, String on) {
    assertThat(refusalOf(request))
        .hasMessage(
            "Access Denied: %s: User me@example.com does not have bigquery.%s permission.",
            on, permission);
  }
}
