package io.sluice.engine;

import io.sluice.model.Assignment.JobType;
import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.Edition;
import io.sluice.model.Hierarchy;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.ReservationPatch;
import io.sluice.model.ReservationSettings;
import io.sluice.model.Resource;
import io.sluice.model.TimeoutOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Seeded commands for a world so small that limits, deadlines and names keep colliding. */
final class RandomWorkload {
  static final List<ProjectId> PROJECTS =
      Stream.of("a", "b", "c", "d", "e").map(ProjectId::new).toList();
  static final List<Location> LOCATIONS = List.of(Location.US, new Location("EU"));
  static final List<ProjectId> ADMINS = List.of(new ProjectId("admin"), new ProjectId("other"));

  private static final Resource.Folder FOLDER = new Resource.Folder("7");
  private static final Resource.Organization ORGANIZATION = Hierarchy.FLAT.organization();
  private static final long MINUTE = 60_000;

  final EngineSettings settings;

  private final Random random;
  private final int queryPercent;
  private final int batchPercent;
  private final int adminPercent;

  RandomWorkload(long seed) {
    // Random's first values hardly differ between neighbouring seeds.
    random = new Random(new SplittableRandom(seed).nextLong());
    queryPercent = oneOf(0, 50, 50, 100);
    batchPercent = oneOf(0, 30, 70);
    adminPercent = oneOf(2, 15);
    var hierarchy =
        new Hierarchy(
            ORGANIZATION, Set.of(FOLDER), Map.of(PROJECTS.get(0), FOLDER, PROJECTS.get(1), FOLDER));
    settings =
        new EngineSettings(
            oneOf(0, 5, 20, 40),
            oneOf(0, 10, 35, 60, 90),
            oneOf(10, 10, 7),
            new PerPriority<>(oneOf(0, 3, 8, 8), oneOf(2, 8)),
            hierarchy);
  }

  /** Reservations and assignments to begin with. */
  List<Command> opening() {
    List<Command> commands = new ArrayList<>();
    for (String name : List.of("r", "s", "t")) {
      commands.add(
          new Command.CreateReservation(
              new ReservationId(ADMINS.get(0), Location.US, name), reservationSettings()));
    }
    Stream.generate(this::assign).limit(7).forEach(commands::add);
    commands.add(new Command.SetBackendLimit(backendLimit()));
    return commands;
  }

  Command command(NaiveState state) {
    if (chance(adminPercent)) {
      return administer(state.catalog);
    }
    int roll = random.nextInt(100);
    if (roll < 55) {
      return submit();
    } else if (roll < 82) {
      JobKey key = keyOf(chance(90) ? state.jobs(NaiveState.is(JobState.RUNNING)) : state.jobs);
      return new Command.Finish(key, chance(20) ? JobError.reported("broke") : null);
    } else if (roll < 92) {
      return new Command.Renew(keyOf(state.jobs), chance(50));
    }
    return roll < 98
        ? new Command.Cancel(keyOf(state.jobs))
        : new Command.SetBackendLimit(backendLimit());
  }

  /** Mostly whole minutes, so that deadlines coincide; at times a step back. */
  long pause() {
    return chance(2)
        ? oneOf(16 * MINUTE, 400 * MINUTE)
        : oneOf(-MINUTE, 0L, 1L, MINUTE, MINUTE, 2 * MINUTE);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private Command submit() {
    JobKind kind = chance(queryPercent) ? JobKind.QUERY : JobKind.LEASE;
    long ttl = kind == JobKind.QUERY ? 0 : oneOf(2, 10, 60, 1000) * MINUTE;
    long timeout = chance(20) ? oneOf(1, 2, 10) * MINUTE : 0;
    return new Command.Submit(
        new JobRequest(anyKey(), location(), kind, priority(), ttl, timeout, null),
        JobDetails.NONE);
  }

  private Command administer(NaiveCatalog catalog) {
    AssignmentId assignment =
        catalog.assignments.isEmpty() || chance(5)
            ? new AssignmentId(reservation(), "x")
            : pick(catalog.assignments).id();
    return switch (random.nextInt(12)) {
      case 0, 1 -> new Command.CreateReservation(reservation(), reservationSettings());
      case 2 ->
          new Command.UpdateReservation(
              reservation(), ReservationPatch.allButLabels(reservationSettings()));
      case 3 ->
          new Command.UpdateReservation(
              reservation(), new ReservationPatch(null, null, oneOf(0L, 1L, 4L), null, null, null));
      case 4 -> new Command.DeleteReservation(reservation(), chance(60));
      case 5, 6, 7 -> assign();
      case 8 -> new Command.MoveAssignment(assignment, reservation(), oneOf(null, "x", "y"));
      case 9 -> new Command.DeleteAssignment(assignment);
      default ->
          new Command.SetQueueTimeout(
              new TimeoutOption(chance(30) ? ORGANIZATION : pick(PROJECTS), location(), priority()),
              chance(30) ? null : new QueueTimeout(oneOf(-1L, 1L, 2 * MINUTE, 10 * MINUTE)));
    };
  }

  private Command assign() {
    Resource assignee =
        chance(65)
            ? pick(PROJECTS)
            : oneOf(FOLDER, FOLDER, ORGANIZATION, ORGANIZATION, new Resource.Folder("404"));
    return new Command.CreateAssignment(
        reservation(),
        oneOf(null, null, "x", "y"),
        assignee,
        chance(90) ? JobType.QUERY : JobType.PIPELINE);
  }

  private ReservationSettings reservationSettings() {
    Edition edition = chance(70) ? Edition.ENTERPRISE : oneOf(Edition.values());
    long target = edition == Edition.STANDARD || chance(60) ? 0 : oneOf(1, 2, 5);
    return new ReservationSettings(
        oneOf(0, 0, 5, 10, 25, 40), oneOf(0, 0, 5, 20), target, chance(15), edition, Labels.NONE);
  }

  private ReservationId reservation() {
    return new ReservationId(
        ADMINS.get(chance(92) ? 0 : 1), location(), chance(8) ? "none" : oneOf("r", "s", "t"));
  }

  private JobKey keyOf(List<JobStatus> jobs) {
    return jobs.isEmpty() || chance(2) ? anyKey() : pick(jobs).job().key();
  }

  private JobKey anyKey() {
    return new JobKey(pick(PROJECTS), "j" + random.nextInt(200));
  }

  private int backendLimit() {
    return oneOf(0, 1, 2, 3, 5, 8, 50);
  }

  private Location location() {
    return LOCATIONS.get(chance(92) ? 0 : 1);
  }

  private Priority priority() {
    return chance(batchPercent) ? Priority.BATCH : Priority.INTERACTIVE;
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
