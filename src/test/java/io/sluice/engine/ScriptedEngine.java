package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Assignment;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.PoolStatus;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An engine on a virtual clock that takes the commands of a script. A job's name gives its project:
 * {@code a1} belongs to {@code a}. Jobs are interactive leases of 24 hours unless they say
 * otherwise, and reservations belong to {@code admin} in {@code US} unless named in full.
 */
final class ScriptedEngine {
  private static final Resource.Folder FOLDER = new Resource.Folder("7");
  private static final Resource.Organization ORGANIZATION = Hierarchy.FLAT.organization();

  private final Transcript transcript = new Transcript();
  private Ledger ledger;
  private Engine engine;

  ScriptedEngine() {
    begin(EngineSettings.DEFAULTS);
  }

  List<String> run(List<String> commands) {
    for (String command : commands) {
      ScriptLine line = new ScriptLine(command);
      try {
        run(line);
        line.requireAllRead();
      } catch (Refusal refusal) {
        transcript.print(refusal);
      }
    }
    return transcript.take();
  }

  private void run(ScriptLine line) {
    List<String> words = line.words;
    switch (line.verb) {
      case "settings" -> begin(settings(line));
      case "backend" -> handle(new Command.SetBackendLimit(Integer.parseInt(words.get(0))));
      case "reservation" -> {
        ReservationId id = reservation(words.get(0));
        handle(
            new Command.CreateReservation(id, patch(line).applyTo(ReservationSettings.DEFAULTS)));
        line.list("projects").forEach(project -> assign(project, id, line));
      }
      case "alter" -> handle(new Command.UpdateReservation(reservation(words.get(0)), patch(line)));
      case "drop" ->
          handle(
              new Command.DeleteReservation(
                  reservation(words.get(0)), line.option("force").isPresent()));
      case "assign" -> assign(words.get(0), reservation(words.get(1)), line);
      case "move" ->
          handle(
              new Command.MoveAssignment(
                  assignment(words.get(0)), reservation(words.get(1)), null));
      case "unassign" -> handle(new Command.DeleteAssignment(assignment(words.get(0))));
      case "timeout" -> setTimeout(line);
      case "submit" -> submit(line);
      case "finish" -> forJobs(line, key -> new Command.Finish(key, null));
      case "fail" -> forJobs(line, key -> new Command.Finish(key, JobError.reported("broke")));
      case "cancel" -> forJobs(line, Command.Cancel::new);
      case "renew" -> forJobs(line, key -> new Command.Renew(key, false));
      case "poll" -> forJobs(line, key -> new Command.Renew(key, true));
      case "wait" -> waitUntil(engine.now() + line.duration());
      case "jump" -> advance(engine.now() + line.duration());
      case "restart" -> restart(engine.now() + line.duration());
      case "show" -> words.forEach(job -> transcript.print(engine.job(key(job))));
      case "pools" -> transcript.printLoads(engine.pools());
      case "limits" -> words.forEach(pool -> transcript.printLimits(pool(pool)));
      case "slots" -> words.forEach(pool -> transcript.printSlots(pool(pool)));
      default -> throw new AssertionError("Unknown command " + line.verb);
    }
  }

  private void begin(EngineSettings settings) {
    ledger = new Ledger(settings);
    engine = new Engine(settings, 0, 0);
    advance(0);
  }

  private void restart(long now) {
    int backendLimit = engine.backend().limit();
    engine = ledger.restore(now, engine.lastSequence());
    handle(new Command.SetBackendLimit(backendLimit));
    advance(now);
  }

  /** Advances only when the engine asks to be woken, so a missed wake shows as a missing event. */
  private void waitUntil(long end) {
    while (engine.nextWake() <= end) {
      advance(engine.nextWake());
    }
    assertThat(engine.advance(end)).as("what happened without a wake").isEmpty();
  }

  private void advance(long now) {
    record(engine.advance(now));
  }

  private void handle(Command command) {
    record(engine.handle(command, Principal.ANONYMOUS));
  }

  private void record(List<Event> events) {
    ledger.check(events, engine);
    events.forEach(transcript::print);
  }

  /** The ledger visits every job, so it sees a whole line of submissions as one step. */
  private void submit(ScriptLine line) {
    List<Event> events = new ArrayList<>();
    try {
      for (String job : line.words) {
        events.addAll(
            engine.handle(
                new Command.Submit(request(job, line), JobDetails.NONE), Principal.ANONYMOUS));
      }
    } finally {
      record(events);
    }
  }

  private void forJobs(ScriptLine line, Function<JobKey, Command> command) {
    line.words.forEach(job -> handle(command.apply(key(job))));
  }

  private void assign(String assignee, ReservationId reservation, ScriptLine line) {
    var type = line.constant("job_type", Assignment.JobType.class, Assignment.JobType.QUERY);
    handle(new Command.CreateAssignment(reservation, null, resource(assignee), type));
  }

  private void setTimeout(ScriptLine line) {
    for (Priority priority : Priority.values()) {
      var option = new TimeoutOption(resource(line.words.get(0)), line.location(), priority);
      line.option(Transcript.word(priority))
          .ifPresent(value ->
              handle(
                  new Command.SetQueueTimeout(
                      option,
                      value.equals("null") ? null : new QueueTimeout(ScriptLine.millis(value)))));
    }
  }

  private AssignmentId assignment(String assignee) {
    return engine.catalog().effectiveAssignments(resource(assignee), Location.US).get(0).id();
  }

  private PoolStatus pool(String name) {
    return engine.pools().stream()
        .filter(pool -> Transcript.name(pool.id()).equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static EngineSettings settings(ScriptLine line) {
    EngineSettings defaults = EngineSettings.DEFAULTS;
    Map<ProjectId, Resource.Folder> folders =
        line.list("folder").stream().collect(Collectors.toMap(ProjectId::new, project -> FOLDER));
    return new EngineSettings(
        line.number("on_demand_slots", defaults.onDemandSlots()),
        line.number("committed_slots", defaults.committedSlots()),
        line.number("min_slots_per_job", defaults.slotsPerJob()),
        PerPriority.of(priority ->
            line.number(
                Transcript.word(priority) + "_queue", defaults.queueLimits().get(priority))),
        new Hierarchy(ORGANIZATION, Set.copyOf(folders.values()), folders));
  }

  private static ReservationPatch patch(ScriptLine line) {
    return new ReservationPatch(
        line.number("slots"),
        line.number("autoscale"),
        line.number("target"),
        line.option("ignore_idle_slots").map(Boolean::valueOf).orElse(null),
        line.constant("edition", Edition.class, null),
        null);
  }

  private static JobRequest request(String job, ScriptLine line) {
    JobKind kind = line.constant("kind", JobKind.class, JobKind.LEASE);
    return new JobRequest(
        key(job),
        line.location(),
        kind,
        line.constant("priority", Priority.class, Priority.INTERACTIVE),
        kind == JobKind.LEASE ? ScriptLine.millis(line.option("ttl").orElse("24h")) : 0,
        ScriptLine.millis(line.option("job_timeout").orElse("0")),
        null);
  }

  private static JobKey key(String job) {
    return new JobKey(new ProjectId(job.replaceAll("\\d", "")), job);
  }

  private static ReservationId reservation(String name) {
    return ReservationId.parse(ReservationId.isLabel(name) ? name : "admin:US." + name);
  }

  private static Resource resource(String name) {
    return switch (name) {
      case "organization" -> ORGANIZATION;
      case "folder" -> FOLDER;
      default -> new ProjectId(name);
    };
  }
}
