package io.sluice.bench;

import io.sluice.engine.Engine;
import io.sluice.engine.EngineSettings;
import io.sluice.model.Assignment;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.GeneratedIds;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.testing.Fixtures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * The cycle at its dearest for the service: every command comes alone, so each has its own advance
 * and wake time, and the backend is as full as the pool.
 */
final class EngineCycleOfSluice implements EngineCycle {
  private final Engine engine;
  private final JobKind kind;
  private final Queue<JobKey> running = new ArrayDeque<>();

  // A request never carries the engine's own instance of a project's name.
  private final Map<ProjectId, ProjectId> asRequested = new HashMap<>();

  private long now;

  EngineCycleOfSluice(Engine engine, JobKind kind, int projects) {
    this.engine = engine;
    this.kind = kind;
    for (int job = 0; job < LIMIT + QUEUED; job++) {
      submit(new ProjectId("project-" + job % projects));
    }
  }

  /** An engine whose projects all share {@link #LIMIT} places. */
  static Engine withOnePool(int queueLimit) {
    Engine engine = empty(queueLimit, 0);
    reserve(engine, "shared", 10L * LIMIT, Hierarchy.FLAT.organization());
    return engine;
  }

  /** An engine whose projects each have a reservation, and borrow from the same idle places. */
  static Engine withPoolForEach(int projects) {
    Engine engine = empty(QUEUED, 10 * LIMIT);
    for (int project = 0; project < projects; project++) {
      reserve(engine, "pool-" + project, 0, new ProjectId("project-" + project));
    }
    return engine;
  }

  private static Engine empty(int queueLimit, int committedSlots) {
    var limits = new PerPriority<>(queueLimit, queueLimit);
    Engine engine =
        new Engine(new EngineSettings(0, committedSlots, 10, limits, Hierarchy.FLAT), 0, 0);
    engine.advance(0);
    engine.handle(new Command.SetBackendLimit(LIMIT), Principal.ANONYMOUS);
    return engine;
  }

  private static void reserve(Engine engine, String name, long slots, Resource assignee) {
    ReservationId id = Fixtures.reservation(name);
    var settings = new ReservationSettings(slots, 0, 0, false, Edition.ENTERPRISE, Labels.NONE);
    engine.handle(new Command.CreateReservation(id, settings), Principal.ANONYMOUS);
    engine.handle(
        new Command.CreateAssignment(id, null, assignee, Assignment.JobType.QUERY),
        Principal.ANONYMOUS);
  }

  static Command submission(JobKey key, Location location, JobKind kind) {
    long ttl = kind == JobKind.LEASE ? Duration.ofHours(1).toMillis() : 0;
    return new Command.Submit(
        new JobRequest(key, location, kind, Priority.INTERACTIVE, ttl, 0, null), JobDetails.NONE);
  }

  @Override
  public void run() {
    now++;
    JobKey oldest = running.remove();
    handle(new Command.Finish(oldest, null));
    submit(asRequested.computeIfAbsent(oldest.project(), own -> new ProjectId(own.id())));
  }

  @Override
  public int running() {
    return load().running();
  }

  @Override
  public int queued() {
    return load().pending();
  }

  private PoolStatus.Load load() {
    return engine.pools().stream()
        .map(pool -> pool.load().interactive())
        .reduce(PoolStatus.Load.NONE, PoolStatus.Load::plus);
  }

  private void submit(ProjectId project) {
    handle(submission(new JobKey(project, GeneratedIds.next(now)), Location.US, kind));
  }

  private void handle(Command command) {
    consume(engine.advance(now));
    consume(engine.handle(command, Principal.ANONYMOUS));
    if (engine.nextWake() <= now) {
      throw new IllegalStateException("The engine has left work undone.");
    }
  }

  private void consume(List<Event> events) {
    for (Event event : events) {
      if (event instanceof Event.JobEvent change && change.status().state() == JobState.RUNNING) {
        running.add(change.status().job().key());
      }
    }
  }
}
