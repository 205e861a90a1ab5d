package io.sluice.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PoolStatus;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.WaitReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Drives the engine at random under tight caps, reading the counters as Prometheus would, and holds
 * them to the engine's own state.
 */
class BalanceTest {
  private static final List<Location> LOCATIONS = List.of(Location.US, new Location("EU"));

  @Property(tries = 15, seed = "20270102", shrinking = ShrinkingMode.OFF)
  void countersBalanceNeverFallAndSumTimeExactly(@ForAll long seed) {
    Run run = new Run(new Random(seed));
    for (int step = 0; step < 400; step++) {
      run.step();
      run.check();
    }
    assertThat(run.increase.get(new Sum("US", "submitted"))).isGreaterThan(100);

    // Once all is over and deleted, nothing is left.
    run.elapse(Duration.ofDays(3));
    run.reservations().forEach(id -> run.attempt(new Command.DeleteReservation(id, true)));
    run.elapse(Duration.ofMinutes(15));
    run.elapse(Duration.ofMinutes(15));
    assertThat(run.queues.snapshot().pools()).isEmpty();
    assertThat(run.queues.snapshot().projects()).isEmpty();
  }

  private record Sum(String region, String counter) {}

  private record Counter(Sum sum, String owner, Object label) {}

  private static final class Run {
    final Random random;
    final Map<Sum, Long> increase = new HashMap<>();
    final Map<Sum, Long> expected = new HashMap<>();
    final List<JobKey> jobs = new ArrayList<>();
    ObservedEngine queues;
    Map<Counter, Long> previous = Map.of();

    Run(Random random) {
      this.random = random;
      queues =
          new ObservedEngine(
              ObservedEngine.settings(2, 12),
              new StatsSettings(random.nextInt(5), random.nextInt(3)));
    }

    void step() {
      ProjectId project = new ProjectId("p" + random.ints(2, 0, 9).min().orElseThrow());
      ReservationId reservation = pick(reservations());
      int dice = random.nextInt(100);
      if (dice < 30) {
        submit(project, random.nextInt(10) == 0 ? 16 : 2);
      } else if (dice < 60 && !jobs.isEmpty()) {
        JobKey job = jobs.remove(random.nextInt(jobs.size()));
        attempt(random.nextBoolean() ? new Command.Finish(job, null) : new Command.Cancel(job));
      } else if (dice < 65) {
        attempt(
            new Command.CreateReservation(
                reservation,
                new ReservationSettings(
                    random.nextInt(40),
                    0,
                    random.nextInt(3),
                    false,
                    Edition.ENTERPRISE,
                    Labels.NONE)));
      } else if (dice < 73) {
        attempt(
            new Command.CreateAssignment(
                reservation, project.id(), project, Assignment.JobType.QUERY));
      } else if (dice < 79) {
        attempt(new Command.DeleteAssignment(new AssignmentId(reservation, project.id())));
      } else if (dice < 81) {
        attempt(new Command.DeleteReservation(reservation, true));
      } else if (dice < 84) {
        queues.setTimeout(project.id(), pick(List.of(-1, 5_000, 600_000)));
      } else if (dice < 85) {
        restart();
      } else {
        elapse(Duration.ofMillis(random.nextInt(random.nextBoolean() ? 3_000 : 1_200_000)));
      }
    }

    void submit(ProjectId project, int count) {
      Location location = random.nextInt(4) == 0 ? pick(LOCATIONS) : Location.US;
      Priority priority = pick(List.of(Priority.values()));
      for (int i = 0; i < count; i++) {
        JobKey key = queues.request(project.id(), location, priority, null).key();
        long ttlMs = 1L + random.nextInt(2_000_000);
        long timeoutMs = random.nextInt(5) == 0 ? random.nextInt(60_000) : 0;
        jobs.add(
            queues.submit(
                new JobRequest(key, location, JobKind.LEASE, priority, ttlMs, timeoutMs, null)));
        expected.merge(new Sum(location.name(), "submitted"), 1L, Long::sum);
      }
    }

    /** Jobs that are recovered were submitted before, so the sums go on across a restart. */
    void restart() {
      queues = queues.restart();
      previous = Map.of();
    }

    /** The engine's state holds still between its wakes, so summing it there is exact. */
    void elapse(Duration time) {
      long end = queues.engine.now() + time.toMillis();
      while (queues.engine.now() < end) {
        long ms = Math.max(0, Math.min(end, queues.engine.nextWake()) - queues.engine.now());
        for (PoolStatus pool : queues.engine.pools()) {
          PoolStatus.Load load = pool.load().interactive().plus(pool.load().batch());
          String region = pool.id().location().name();
          expected.merge(new Sum(region, "runningMs"), ms * load.running(), Long::sum);
          expected.merge(new Sum(region, "pendingMs"), ms * load.pending(), Long::sum);
          expected.merge(new Sum(region, "slotMs"), ms * pool.slots().allocated(), Long::sum);
          if (pool.id() instanceof ReservationId) {
            expected.merge(
                new Sum(region, "queueingMs"), ms * pool.waitReasons().size(), Long::sum);
          }
        }
        queues.advance(Duration.ofMillis(ms));
      }
      check();
      queues.stats.tick(queues.engine);
    }

    void check() {
      Snapshot snapshot = queues.snapshot();
      Map<Counter, Long> counters = counters(snapshot);
      counters.forEach((counter, value) -> {
        long rise = value - previous.getOrDefault(counter, 0L);
        if (rise < 0) {
          throw new AssertionError(counter + " fell by " + -rise);
        }
        increase.merge(counter.sum, rise, Long::sum);
      });
      previous = counters;
      LOCATIONS.forEach(location -> check(snapshot, location.name()));
    }

    void check(Snapshot snapshot, String region) {
      Function<String, Long> total = name -> increase.getOrDefault(new Sum(region, name), 0L);
      for (String name : List.of("submitted", "runningMs", "pendingMs", "slotMs", "queueingMs")) {
        assertThat(total.apply(name))
            .as(name)
            .isEqualTo(expected.getOrDefault(new Sum(region, name), 0L));
      }
      long unfinished = 0;
      for (Snapshot.Pool pool : snapshot.pools()) {
        for (Priority priority : Priority.values()) {
          Snapshot.Lane lane = pool.lanes().get(priority);
          assertThat(lane.running().peak()).isGreaterThanOrEqualTo(lane.load().running());
          assertThat(
                  pool.shares().stream()
                      .map(share -> share.load().get(priority))
                      .reduce(PoolStatus.Load.NONE, PoolStatus.Load::plus))
              .isEqualTo(lane.load());
          unfinished +=
              pool.region().equals(region) ? lane.load().running() + lane.load().pending() : 0;
        }
      }
      assertThat(total.apply("submitted"))
          .isEqualTo(
              total.apply("rejected")
                  + total.apply("dropped")
                  + total.apply("finished")
                  + unfinished);
      assertThat(total.apply("projectRejected")).isEqualTo(total.apply("rejected"));
      assertThat(snapshot.projects())
          .filteredOn(project -> project.name().equals(Snapshot.OTHER))
          .allMatch(other -> Math.max(other.fill().interactive(), other.fill().batch()) <= 0.1);
    }

    List<ReservationId> reservations() {
      return List.of(ReservationId.parse("admin:US.one"), ReservationId.parse("admin:US.two"));
    }

    void attempt(Command command) {
      try {
        queues.handle(command);
      } catch (Refusal refusal) {
        // Random commands often name what is not there, and a refusal changes nothing.
      }
    }

    <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }

  private static Map<Counter, Long> counters(Snapshot snapshot) {
    Map<Counter, Long> all = new HashMap<>();
    for (Snapshot.Pool pool : snapshot.pools()) {
      BiFunction<String, Object, Counter> named =
          (name, label) -> new Counter(new Sum(pool.region(), name), pool.name(), label);
      all.put(named.apply("slotMs", ""), (long) pool.slotMs());
      String queueing =
          pool.type() == Snapshot.PoolType.RESERVATION ? "queueingMs" : "onDemandQueueingMs";
      for (WaitReason cause : WaitReason.values()) {
        all.put(named.apply(queueing, cause), pool.queueingMs().get(cause));
      }
      for (Priority priority : Priority.values()) {
        Snapshot.Lane lane = pool.lanes().get(priority);
        all.put(named.apply("submitted", priority), lane.submitted());
        all.put(named.apply("started", priority), lane.started());
        all.put(named.apply("runningMs", priority), lane.running().jobMs());
        all.put(named.apply("pendingMs", priority), lane.pending().jobMs());
        all.put(
            named.apply("rejected", priority), sum(lane.rejected(), Event.RejectReason.values()));
        all.put(
            named.apply("dropped", priority), sum(lane.dropped(), Snapshot.DropReason.values()));
        all.put(named.apply("finished", priority), sum(lane.finished(), Snapshot.Outcome.values()));
      }
    }
    for (Snapshot.Project project : snapshot.projects()) {
      all.put(
          new Counter(new Sum(project.region(), "projectRejected"), project.name(), ""),
          sum(project.rejected(), Event.RejectReason.values()));
    }
    return all;
  }

  private static <E extends Enum<E>> long sum(Totals<E> totals, E[] keys) {
    return Stream.of(keys).mapToLong(totals::get).sum();
  }
}
