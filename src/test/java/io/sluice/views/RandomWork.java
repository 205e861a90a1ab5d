package io.sluice.views;

import io.sluice.model.AssignmentId;
import io.sluice.model.Command;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ReservationId;
import io.sluice.model.TimeoutOption;
import io.sluice.testing.Fixtures;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Seeded work on a {@link Scene}, with the timeline that listing jobs at each second's end gives.
 */
final class RandomWork {
  static final List<String> PROJECTS = List.of("my-proj", "sibling", "stranger");

  final List<String> timeline = new ArrayList<>();

  private final Scene scene;
  private final SplittableRandom random;
  private final Map<String, AssignmentId> assignments = new HashMap<>();
  private final Map<String, Integer> submitted = new HashMap<>();
  private final Set<JobKey> seenDone = new HashSet<>();
  private int names;

  RandomWork(Scene scene, long seed) {
    this.scene = scene;
    random = new SplittableRandom(seed);
    scene.reserve("admin:US.a", 1);
    scene.reserve("admin:US.b", 2);
    scene.assign("admin:US.b", "folder", Scene.FOLDER);
    scene.administer(
        new Command.SetQueueTimeout(
            new TimeoutOption(Fixtures.ORGANIZATION, Location.US, Priority.BATCH),
            new QueueTimeout(7_300)));
  }

  /** Works through the next second, and stops at its last millisecond. */
  void second() {
    long begin = (scene.elapsed() + 1) / 1000 * 1000;
    for (int offset : random.ints(random.nextInt(5), 0, 5).map(n -> n * 249).sorted().toArray()) {
      scene.at((begin + offset) / 1000.0);
      act(PROJECTS.get(random.nextInt(PROJECTS.size())));
    }
    scene.at((begin + 999) / 1000.0);
    for (JobRecord record : listed()) {
      JobStatus job = record.status();
      if (job.state() != JobState.DONE || seenDone.add(job.job().key())) {
        timeline.add(
            "%s|%s|%s|%s|%s"
                .formatted(
                    begin / 1000,
                    job.job().project(),
                    job.job().key().id(),
                    job.state(),
                    reservation(job)));
      }
    }
  }

  List<JobRecord> listed() {
    return PROJECTS.stream()
        .flatMap(project -> listed(project, EnumSet.allOf(JobState.class)).stream())
        .toList();
  }

  static String reservation(JobStatus job) {
    return job.pool() instanceof ReservationId id ? id.label() : "NULL";
  }

  private List<JobRecord> listed(String project, Set<JobState> states) {
    JobFilter filter =
        new JobFilter(new ProjectId(project), states, null, 0, Long.MAX_VALUE, null, 1000);
    return scene.embedded.queries().list(Scene.ANN, filter).join().jobs();
  }

  private void act(String project) {
    int choice = random.nextInt(10);
    if (choice < 5) {
      // Each project counts for itself, so projects share job ids.
      scene.lease(
          random.nextBoolean() ? Scene.ANN : Scene.BOB,
          project + "/j" + submitted.merge(project, 1, Integer::sum),
          Location.US,
          random.nextInt(3) == 0 ? Priority.BATCH : Priority.INTERACTIVE,
          random.nextBoolean() ? Map.of() : Map.of("team", "t" + random.nextInt(2)));
    } else if (choice < 8) {
      Set<JobState> states = choice == 7 ? Set.of(JobState.PENDING) : Set.of(JobState.RUNNING);
      listed(project, states).stream()
          .findFirst()
          .ifPresent(job -> scene.finish(project + "/" + job.status().job().key().id()));
    } else if (assignments.containsKey(project)) {
      scene.administer(new Command.DeleteAssignment(assignments.remove(project)));
    } else {
      assignments.put(project, scene.assign("admin:US.a", "n" + names++, new ProjectId(project)));
    }
  }
}
