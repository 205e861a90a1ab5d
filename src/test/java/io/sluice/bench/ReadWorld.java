package io.sluice.bench;

import io.sluice.model.GeneratedIds;
import io.sluice.model.JobKey;
import io.sluice.model.Principal;
import io.sluice.testing.Api;
import io.sluice.testing.Fixtures;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A service that has been in use for a while, at some multiple of the usual size. The usual is
 * 100,000 finished jobs, 10,000 pending, 500 projects and 50 reservations.
 *
 * <p>Half of all jobs are those of project {@code big}, and each reservation holds ten projects.
 * Whatever the size, project {@code rare} has 20 finished jobs, the caller has made 20 of the
 * finished jobs of {@code big}, and reservation {@code small} holds 20 pending ones.
 */
record ReadWorld(BenchServer server, long historyEnd, JobKey oldJob) implements AutoCloseable {
  static final int FEW = 20;

  static ReadWorld ofSize(int size) throws IOException, SQLException {
    int finished = 100_000 * size;
    int projects = 500 * size;
    long end = System.currentTimeMillis();
    Scratch home = Scratch.create();
    List<JobKey> rare = new ArrayList<>();
    StoredJobs.write(
        home.data(),
        finished,
        end,
        (number, createdAt) -> {
          int phase = number % (finished / FEW);
          String project = phase == 1 ? "rare" : projectOf(number, projects);
          JobKey key = Fixtures.key(project + "/" + GeneratedIds.of(createdAt, number));
          if (phase == 1) {
            rare.add(key);
          }
          return new StoredJobs.Owner(
              key,
              phase == 2
                  ? Principal.ANONYMOUS
                  : new Principal("user" + number % 19 + "@example.com"));
        });
    BenchServer server = BenchServer.startIn(home, configuration(projects));
    PendingJobs.submit(
        server.url(),
        10_000 * size,
        job -> Fixtures.key((job < FEW ? "little" : projectOf(job, projects)) + "/job" + job),
        () -> "");
    return new ReadWorld(server, end, rare.get(0));
  }

  private static String projectOf(int job, int projects) {
    return job % 2 == 0 ? "big" : "p" + job / 2 % projects;
  }

  private static String configuration(int projects) {
    StringBuilder yaml = new StringBuilder("queue_limits: {interactive: 100000}\nreservations:\n");
    yaml.append(closedPool("large", "projects/big")).append(closedPool("small", "projects/little"));
    for (int first = 0; first < projects; first += 10) {
      String assignees =
          IntStream.range(first, first + 10)
              .mapToObj(project -> "projects/p" + project)
              .collect(Collectors.joining(", "));
      yaml.append(closedPool("r" + first, assignees));
    }
    return yaml.toString();
  }

  private static String closedPool(String name, String assignees) {
    return "  - {id: 'admin:US.%s', slot_capacity: 0, ignore_idle_slots: true, assignees: [%s]}\n"
        .formatted(name, assignees);
  }

  Api api() {
    return server.jar().api();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
