package io.sluice.stats;

import io.sluice.engine.Engine;
import io.sluice.engine.EngineSettings;
import io.sluice.model.Assignment;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobView;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationSettings;
import io.sluice.model.TimeoutOption;
import io.sluice.model.TraceContext;
import io.sluice.telemetry.Scrapes;
import io.sluice.testing.Exposition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A real engine on a virtual clock, whose events feed the statistics as they do in the service. */
public final class ObservedEngine {
  public static final long START = 1_800_000_000_000L;

  public final Engine engine;
  public final QueueStats stats;

  /** Everything that has happened, until a test clears it. */
  public final List<Event> events = new ArrayList<>();

  private final EngineSettings engineSettings;
  private final StatsSettings settings;
  private int jobs;

  public ObservedEngine(EngineSettings engineSettings, StatsSettings settings) {
    this(engineSettings, settings, START, 0);
    pass(Duration.ZERO);
  }

  private ObservedEngine(
      EngineSettings engineSettings, StatsSettings settings, long now, long lastSequence) {
    this.engineSettings = engineSettings;
    this.settings = settings;
    engine = new Engine(engineSettings, now, lastSequence);
    stats = new QueueStats(settings, now);
  }

  /** A new engine and new statistics, with this one's catalogue and unfinished jobs. */
  public ObservedEngine restart() {
    var next = new ObservedEngine(engineSettings, settings, engine.now(), engine.lastSequence());
    next.jobs = jobs;
    for (Event event : events) {
      if (event instanceof Event.AdminEvent change) {
        next.engine.restore(change);
        next.record(List.of(change));
      }
    }
    engine.pools().stream()
        .map(PoolStatus::id)
        .distinct()
        .flatMap(pool -> engine.jobs(pool, 0, Integer.MAX_VALUE).stream().map(JobView::status))
        .sorted(Comparator.comparingLong(status -> status.job().sequence()))
        .forEach(status -> {
          next.engine.restore(status);
          next.record(List.of(new Event.JobRecovered(engine.now(), status)));
        });
    next.pass(Duration.ZERO);
    return next;
  }

  /** On-demand pools of that many places, and queues of that length for each priority. */
  public static EngineSettings settings(int places, int queueLimit) {
    return new EngineSettings(
        places * 10, 0, 10, new PerPriority<>(queueLimit, queueLimit), Hierarchy.FLAT);
  }

  public JobRequest request(
      String project, Location location, Priority priority, TraceContext trace) {
    JobKey key = new JobKey(new ProjectId(project), "job" + ++jobs);
    return new JobRequest(
        key, location, JobKind.LEASE, priority, JobRequest.LONGEST_LEASE_TTL_MS, 0, trace);
  }

  public JobKey submit(JobRequest request) {
    handle(new Command.Submit(request, JobDetails.NONE));
    return request.key();
  }

  public JobKey submit(String project) {
    return submit(request(project, Location.US, Priority.INTERACTIVE, null));
  }

  public List<JobKey> submit(String project, int count) {
    return Stream.generate(() -> submit(project)).limit(count).toList();
  }

  public void finish(JobKey key) {
    handle(new Command.Finish(key, null));
  }

  /** Creates {@code admin:US.NAME} and assigns the projects to it. */
  public ReservationId reserve(String name, int slots, int target, String... projects) {
    ReservationId id = new ReservationId(new ProjectId("admin"), Location.US, name);
    handle(
        new Command.CreateReservation(
            id, new ReservationSettings(slots, 0, target, true, Edition.ENTERPRISE, Labels.NONE)));
    for (String project : projects) {
      handle(
          new Command.CreateAssignment(
              id, project, new ProjectId(project), Assignment.JobType.QUERY));
    }
    return id;
  }

  public void setTimeout(String project, long millis) {
    handle(
        new Command.SetQueueTimeout(
            new TimeoutOption(new ProjectId(project), Location.US, Priority.INTERACTIVE),
            new QueueTimeout(millis)));
  }

  public void handle(Command command) {
    record(engine.handle(command, Principal.ANONYMOUS));
    if (command instanceof Command.SetBackendLimit set) {
      stats.backendLimitIs(set.limit());
    }
  }

  /** Lets time pass, and then ticks. */
  public void pass(Duration time) {
    advance(time);
    stats.tick(engine);
  }

  /** Lets time pass, waking the engine whenever it asks. */
  public void advance(Duration time) {
    long end = engine.now() + time.toMillis();
    while (engine.nextWake() <= end) {
      record(engine.advance(engine.nextWake()));
    }
    record(engine.advance(end));
  }

  public Snapshot snapshot() {
    return stats.snapshot(engine);
  }

  /** The queues' part of a scrape. */
  public Exposition scrape() {
    return Exposition.parse(Scrapes.text(snapshot(), "test"));
  }

  public Supplier<CompletableFuture<Snapshot>> source() {
    return () -> CompletableFuture.completedFuture(snapshot());
  }

  private void record(List<Event> happened) {
    happened.forEach(stats::record);
    events.addAll(happened);
  }
}
