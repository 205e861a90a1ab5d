package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.access.Access;
import io.sluice.engine.EngineSettings;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobView;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.TimeoutOption;
import io.sluice.stats.StatsSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProjectQuotasTest extends ServiceFixture {
  @Test
  void aProjectHoldsHalfOfTheServicesJobsAtMostInAllLocationsTogether() {
    EngineSettings smallQueues =
        new EngineSettings(2000, 1000, 10, new PerPriority<>(1, 1), Hierarchy.FLAT);
    embedded.restart(
        Duration.ZERO,
        new ServiceSettings(
            smallQueues, StatsSettings.DEFAULTS, Declarations.NONE, 20, Access.OPEN));
    IntStream.range(0, 10).forEach(i -> submitIn("alpha", i).join());

    assertThat(refusalOf(submitIn("alpha", 10)))
        .hasMessage("Quota exceeded: project alpha holds its maximum of 10 unfinished jobs.");
    submitIn("beta", 0).join();
    finish("alpha/j0");
    assertThat(submitIn("alpha", 10).join().status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void aLocationCountsAgainstItsProjectUntilItHasLongBeenEmpty() {
    joinAll(100, i -> submitIn("alpha", i));
    joinAll(100, i -> service().finish(ME, key("alpha/j" + i), null));

    assertThat(refusalOf(submitIn("alpha", 100))).hasMessageContaining("maximum of 100 locations");
    submitIn("beta", 100).join();
    embedded.advance(Duration.ofMinutes(16));
    assertThat(submitIn("alpha", 100).join().status().state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void theProjectsInUseAreBoundedByTheServicesSize() {
    embedded.restart(
        Duration.ZERO,
        new ServiceSettings(
            EngineSettings.DEFAULTS, StatsSettings.DEFAULTS, Declarations.NONE, 2000, Access.OPEN));
    joinAll(1000, i -> submitIn("p" + i, 0));

    assertThat(refusalOf(submitIn("late", 0))).hasMessageContaining("maximum of 1000 pairs");
  }

  @Test
  void anAdminProjectHoldsHalfOfTheReservationsAtMostAlsoAfterARestart() {
    joinAll(5000, i -> reserve("greedy:US.r" + i));
    restart();

    assertThat(refusalOf(reserve("greedy:EU.more")))
        .hasMessage("Quota exceeded: projects/greedy has its maximum of 5000 reservations.");
    reserve("modest:US.r").join();
    administer(new Command.DeleteReservation(ReservationId.parse("greedy:US.r0"), false));
    assertThat(reserve("greedy:EU.more").join()).hasSize(1);
  }

  @Test
  void aProjectWithAllTheTimeoutsItMayHaveCanStillChangeThem() {
    joinAll(1000, i -> setTimeout(i, 5));

    assertThat(refusalOf(setTimeout(1000, 5))).hasMessageContaining("1000 queue timeouts");
    assertThat(setTimeout(0, 6).join()).hasSize(1);
  }

  private CompletableFuture<JobView> submitIn(String project, int location) {
    JobRequest request =
        new JobRequest(
            key(project + "/j" + location),
            new Location("l" + location),
            JobKind.LEASE,
            Priority.INTERACTIVE,
            60_000,
            0,
            null);
    return service().submit(ME, new Command.Submit(request, JobDetails.NONE), 0);
  }

  private CompletableFuture<List<Event.AdminEvent>> reserve(String id) {
    return service()
        .administer(
            ME,
            new Command.CreateReservation(ReservationId.parse(id), ReservationSettings.DEFAULTS));
  }

  private CompletableFuture<List<Event.AdminEvent>> setTimeout(int location, int millis) {
    TimeoutOption option =
        new TimeoutOption(new ProjectId("alpha"), new Location("l" + location), Priority.BATCH);
    return service().administer(ME, new Command.SetQueueTimeout(option, new QueueTimeout(millis)));
  }

  /** Without the thousands of lines that the audit log would print. */
  private void joinAll(int count, IntFunction<CompletableFuture<?>> request) {
    java.util.logging.Logger audit = java.util.logging.Logger.getLogger("io.sluice.audit");
    audit.setUseParentHandlers(false);
    IntStream.range(0, count).mapToObj(request).toList().forEach(CompletableFuture::join);
    embedded.settle();
    audit.setUseParentHandlers(true);
  }
}
