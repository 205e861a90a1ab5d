package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.lease;
import static io.sluice.testing.Fixtures.reservation;
import static io.sluice.testing.Fixtures.withTarget;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryDetails;
import io.sluice.model.QuerySpec;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.TimeoutOption;
import io.sluice.store.Store;
import io.sluice.store.StoreException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tells one story with every kind of request. For each method of the store it fails the first call,
 * then the second, and so on, and compares what a restart finds with the same point of the story
 * told without a failure.
 */
class StoreFailureTest extends ServiceFixture {
  private static final ProjectId A = new ProjectId("a");
  private static final ReservationId OWN = reservation("own");
  private static final ReservationId OTHER = reservation("other");

  private final List<Runnable> story =
      List.of(
          () -> submit("a/1"),
          () -> service().submitNew(ME, lease(key("a/2")), 0).join(),
          () -> service().submit(ME, query("a/query"), 0).join(),
          () -> service().renew(ME, key("a/2"), 0).join(),
          () -> service().cancel(ME, key("a/1")).join(),
          () -> execute("a/ddl", create(OWN), create(OTHER)),
          () -> administer(new Command.CreateAssignment(OTHER, "x", A, Assignment.JobType.QUERY)),
          () -> administer(new Command.MoveAssignment(new AssignmentId(OTHER, "x"), OWN, null)),
          () -> submit("a/3"),
          () -> submit("a/4"),
          () -> administer(new Command.DeleteAssignment(new AssignmentId(OWN, "x"))),
          () -> service().cancel(ME, key("a/query")).join(),
          () -> finish("a/1"),
          () -> service().withDetails(status("a/query")).join(),
          () -> service().list(ME, everyJob()).join(),
          this::restart,
          () -> administer(new Command.SetQueueTimeout(timeout(), new QueueTimeout(1_000))),
          () -> administer(new Command.UpdateReservation(reservation("prod"), moreLabels())),
          () -> administer(new Command.DeleteReservation(OWN, false)),
          () -> embedded.advance(Duration.ofMinutes(1)));

  private final AtomicInteger callsLeft = new AtomicInteger();
  private volatile boolean stepTookEffect;

  /** The views open the feed, and have tests of their own for its failure. */
  static Stream<String> calls() {
    return Stream.of(Store.class.getDeclaredMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .map(Method::getName)
        .filter(name -> !name.equals("close") && !name.equals("feed"))
        .sorted();
  }

  @ParameterizedTest
  @MethodSource("calls")
  void aFailedCallLeavesWhatWasAcknowledged(String failing) {
    failEachInTurn(
        method -> {
          if (method.equals(failing)) {
            countDown();
          }
        },
        () -> {});
  }

  @Test
  void aCommitThatFailsAfterTakingEffectIsWhole() {
    failEachInTurn(method -> {}, this::countDown);
  }

  private void failEachInTurn(Consumer<String> before, Runnable after) {
    List<List<Object>> expected = new ArrayList<>(List.of(state()));
    for (Runnable step : story) {
      step.run();
      expected.add(state());
    }
    Path folders = data;
    int call = 0;
    while (callsLeft.get() <= 0) {
      stop();
      data = folders.resolve("call" + ++call);
      start();
      embedded.settle();
      callsLeft.set(call);
      beforeStoreCall = before;
      afterCommit =
          () -> {
            stepTookEffect = true;
            after.run();
          };
      int steps = stepsThatTookEffect();
      beforeStoreCall = method -> {};
      afterCommit = () -> {};
      restart();
      assertThat(state()).as("after call %s failed", call).isEqualTo(expected.get(steps));
    }
    assertThat(call).as("the story makes this call").isGreaterThan(1);
  }

  /** Those that were acknowledged, and the refused one if the store had taken it. */
  private int stepsThatTookEffect() {
    for (int step = 0; step < story.size(); step++) {
      stepTookEffect = false;
      try {
        story.get(step).run();
      } catch (CompletionException | StoreException e) {
        assertThat(callsLeft).hasValueLessThanOrEqualTo(0);
        if (e instanceof CompletionException) {
          assertThat(((Refusal) e.getCause()).kind()).isEqualTo(Refusal.Kind.UNAVAILABLE);
        }
        service().close();
        return stepTookEffect ? step + 1 : step;
      }
    }
    return story.size();
  }

  private void countDown() {
    if (callsLeft.decrementAndGet() == 0) {
      throw new StoreException("being tested", new IOException("disk error"));
    }
  }

  private List<Object> state() {
    RegionalProject admin = OWN.admin();
    return List.of(
        service().list(ME, everyJob()).join().jobs(),
        service().job(ME, key("a/ddl")).handle((job, missing) -> Optional.ofNullable(job)).join(),
        service()
            .catalog(
                ME,
                catalog ->
                    List.of(
                        catalog.reservations(admin),
                        catalog.assignments(admin),
                        catalog.queueTimeout(timeout())))
            .join());
  }

  private void execute(String name, Command.Admin... statements) {
    QueryAdmission.Work work =
        administer -> {
          List.of(statements).forEach(administer);
          return null;
        };
    service().bypassQueue(ME, query(name), 0, work).join();
  }

  private static Command.Submit query(String name) {
    return new Command.Submit(
        new JobRequest(key(name), Location.US, JobKind.QUERY, Priority.BATCH, 0, 0, null),
        new JobDetails(
            Labels.NONE, null, new QueryDetails(QuerySpec.of("SELECT 1"), "SELECT", true, null)));
  }

  private static Command.Admin create(ReservationId id) {
    return new Command.CreateReservation(id, withTarget(1));
  }

  private static TimeoutOption timeout() {
    return new TimeoutOption(A, Location.US, Priority.BATCH);
  }

  private static ReservationPatch moreLabels() {
    return new ReservationPatch(null, null, null, null, null, Labels.of(Map.of("team", "a")));
  }

  private static JobFilter everyJob() {
    return new JobFilter(A, EnumSet.allOf(JobState.class), null, 0, Long.MAX_VALUE, null, 100);
  }
}
