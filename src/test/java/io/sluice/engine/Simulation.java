package io.sluice.engine;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Catalog;
import io.sluice.model.Command;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobView;
import io.sluice.model.PerPriority;
import io.sluice.model.Placement;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueState;
import io.sluice.model.Refusal;
import io.sluice.model.RegionalProject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gives the engine and the naive model the same random life, and compares them at each step. */
final class Simulation {
  private static final long LONGEST_SLEEP_MS = Duration.ofMinutes(20).toMillis();

  private final long seed;
  private final RandomWorkload workload;
  private final Ledger ledger;
  private final Consumer<Event> observer;
  private final List<String> history = new ArrayList<>();
  private Engine engine;
  private NaiveEngine model;

  Simulation(long seed, Consumer<Event> observer) {
    this.seed = seed;
    this.observer = observer;
    workload = new RandomWorkload(seed);
    ledger = new Ledger(workload.settings);
    engine = new Engine(workload.settings, 0, 0);
    model = new NaiveEngine(workload.settings, 0);
  }

  void run(int steps) {
    try {
      advance(0);
      workload.opening().forEach(this::handle);
      for (int step = 0; step < steps; step++) {
        if (workload.chance(88)) {
          handle(workload.command(model.state));
        } else if (workload.chance(60)) {
          advance(engine.now() + workload.pause());
        } else if (workload.chance(85)) {
          sleepUntilWoken();
        } else {
          restart(engine.now() + Math.max(0, workload.pause()));
        }
      }
    } catch (AssertionError | RuntimeException e) {
      String last =
          String.join("\n", history.subList(Math.max(0, history.size() - 5), history.size()));
      throw new AssertionError(
          "Seed %s failed at step %s, after:%n%s%n%s".formatted(seed, history.size(), last, e), e);
    }
  }

  private void handle(Command command) {
    history.add(command.toString());
    Refusal.Kind expected = null;
    try {
      model.handle(command);
    } catch (Refusal refusal) {
      expected = refusal.kind();
    }
    if (expected == null) {
      compare(engine.handle(command, Principal.ANONYMOUS));
    } else {
      assertThatThrownBy(() -> engine.handle(command, Principal.ANONYMOUS))
          .hasFieldOrPropertyWithValue("kind", expected);
      compare(List.of());
    }
    if (command instanceof Command.Admin) {
      compareCatalogs();
    }
  }

  private void sleepUntilWoken() {
    long wake = Math.min(engine.nextWake(), engine.now() + LONGEST_SLEEP_MS);
    advance(wake - 1);
    advance(wake);
  }

  private void advance(long now) {
    history.add("advance to " + now);
    boolean early = Math.max(now, engine.now()) < engine.nextWake();
    int pools = engine.pools().size();
    List<Event> events = engine.advance(now);
    model.advance(now);
    compare(events);
    if (early) {
      assertThat(events).as("what happened before the next wake").isEmpty();
      assertThat(engine.pools()).as("the pools before the next wake").hasSize(pools);
    }
  }

  private void restart(long now) {
    history.add("restart at " + now);
    Command backend = new Command.SetBackendLimit(engine.backend().limit());
    model = model.restarted(now);
    engine = ledger.restore(now, engine.lastSequence());
    model.handle(backend);
    assertThat(engine.handle(backend, Principal.ANONYMOUS))
        .as("before the first advance")
        .isEmpty();
    advance(now);
    compareCatalogs();
  }

  private void compare(List<Event> actual) {
    List<JobKey> starts =
        actual.stream()
            .filter(Event.JobStarted.class::isInstance)
            .map(event -> ((Event.JobStarted) event).status().job().key())
            .toList();
    var expected =
        model.settle(starts).stream().collect(Collectors.partitioningBy(Simulation::hasOrder));
    var happened = actual.stream().collect(Collectors.partitioningBy(Simulation::hasOrder));
    assertThat(happened.get(true)).isEqualTo(expected.get(true));
    assertThat(happened.get(false)).containsExactlyInAnyOrderElementsOf(expected.get(false));
    assertThat(engine.nextWake()).as("the next wake").isGreaterThan(engine.now());
    compareReadings();
    ledger.check(actual, engine);
    actual.forEach(observer);
  }

  private static boolean hasOrder(Event event) {
    if (event instanceof Event.JobEnded ended
        && ended.status().progress() instanceof Progress.Done done) {
      return done.reason() != EndReason.RESERVATION_DELETED;
    }
    return !(event instanceof Event.WaitReasonsChanged);
  }

  private void compareReadings() {
    NaiveState state = model.state;
    assertThat(engine.now()).isEqualTo(state.now);
    assertThat(engine.lastSequence()).as("the last sequence number").isEqualTo(state.sequence);
    assertThat(engine.backend())
        .isEqualTo(new QueueState.Backend(state.backendLimit, state.runningQueries()));
    assertThat(engine.pools().stream().map(Simulation::withSortedProjects).toList())
        .containsExactlyInAnyOrderElementsOf(
            state.pools.stream().map(model.readings::status).toList());
    for (Placement pool : state.pools) {
      List<JobView> views =
          state.jobs(job -> job.pool().equals(pool.pool())).stream()
              .map(model.readings::view)
              .toList();
      assertThat(inPages(pool.pool())).isEqualTo(views);
      views.forEach(view -> assertThat(engine.job(view.status().job().key())).isEqualTo(view));
    }
    for (RegionalProject project : everywhere(RandomWorkload.PROJECTS)) {
      assertThat(engine.allowance(project))
          .isEqualTo(PerPriority.of(priority -> state.allowance(project, priority)));
    }
  }

  private void compareCatalogs() {
    Catalog expected = model.state.catalog;
    for (RegionalProject admin : everywhere(RandomWorkload.ADMINS)) {
      assertThat(engine.catalog().reservations(admin)).isEqualTo(expected.reservations(admin));
      assertThat(engine.catalog().assignments(admin)).isEqualTo(expected.assignments(admin));
    }
    for (RegionalProject each : everywhere(RandomWorkload.PROJECTS)) {
      assertThat(engine.catalog().effectiveAssignments(each.project(), each.location()))
          .isEqualTo(expected.effectiveAssignments(each.project(), each.location()));
    }
  }

  private List<JobView> inPages(PoolId pool) {
    List<JobView> all = new ArrayList<>();
    for (var page = engine.jobs(pool, 0, 4); !page.isEmpty(); ) {
      all.addAll(page);
      page = engine.jobs(pool, page.getLast().status().job().sequence(), 4);
    }
    return all;
  }

  private static List<RegionalProject> everywhere(List<ProjectId> projects) {
    return RandomWorkload.LOCATIONS.stream()
        .flatMap(location -> projects.stream().map(id -> new RegionalProject(id, location)))
        .toList();
  }

  private static PoolStatus withSortedProjects(PoolStatus pool) {
    var projects =
        pool.projects().stream().sorted(comparing(PoolStatus.ProjectShare::project)).toList();
    return new PoolStatus(
        pool.id(),
        pool.deleted(),
        pool.limits(),
        pool.slots(),
        pool.load(),
        pool.waitReasons(),
        projects);
  }
}
