package io.sluice.bench;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobKey;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.Placement;
import io.sluice.model.Principal;
import io.sluice.model.Progress;
import io.sluice.model.QueueTimeout;
import io.sluice.store.Store;
import io.sluice.testing.Fixtures;
import io.sluice.testing.Stores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a history through the store's own commits, which is far quicker than admitting it. */
final class StoredJobs {
  private static final int JOBS_PER_COMMIT = 2_000;
  private static final Placement POOL = new Placement(Fixtures.reservation("prod"), 1);
  private static final long LIFE_MS = 4_000;
  private static final long MILLIS_A_DAY = Duration.ofDays(1).toMillis();

  /** Whose job the one with that number is, counting from 1. */
  interface Owners {
    Owner of(int number, long createdAt);
  }

  record Owner(JobKey key, Principal creator) {}

  private StoredJobs() {}

  /** Leases with a label that wait and run for 4 s together, a million a day until {@code end}. */
  static void write(Path data, int jobs, long end, Owners owners) throws SQLException {
    Store.open(Stores.defaultsIn(data)).close();
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + data.resolve("sluice.db"));
        Statement statement = database.createStatement()) {
      // An index is built several times faster at the end than row by row.
      Map<String, String> indexes = new HashMap<>();
      try (ResultSet index =
          statement.executeQuery(
              "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'finished_jobs'")) {
        while (index.next()) {
          indexes.put(index.getString(1), index.getString(2));
        }
      }
      for (String name : indexes.keySet()) {
        statement.execute("DROP INDEX " + name);
      }
      commit(data, jobs, end, owners);
      for (String definition : indexes.values()) {
        statement.execute(definition);
      }
    }
  }

  private static void commit(Path data, int jobs, long end, Owners owners) {
    try (Store store = Store.open(Stores.defaultsIn(data))) {
      List<Event> events = new ArrayList<>();
      for (int number = 1; number <= jobs; number++) {
        long createdAt = end - LIFE_MS - (jobs - number) * MILLIS_A_DAY / 1_000_000;
        addLife(events, number, createdAt, owners.of(number, createdAt));
        if (number % JOBS_PER_COMMIT == 0 || number == jobs) {
          // With no time, so that a service on a manual clock may begin before the history ends.
          store.commit(events, new Store.Checkpoint(0, number));
          events.clear();
        }
      }
    }
  }

  private static void addLife(List<Event> events, long number, long createdAt, Owner owner) {
    Job job =
        new Job(
            number,
            Fixtures.lease(owner.key).request(),
            owner.creator,
            createdAt,
            QueueTimeout.DEFAULTS.interactive());
    var run = new Progress.Running(createdAt + number * 104_729 % 2_000, 1, null);
    long endedAt = createdAt + LIFE_MS;
    var done = new Progress.Done(run, endedAt, EndReason.SUCCEEDED, null);
    JobDetails details = JobDetails.ofLease(Labels.of(Map.of("team", "t" + number % 8)));
    events.add(new Event.JobSubmitted(createdAt, new JobStatus(job, POOL, run), details));
    events.add(new Event.JobEnded(endedAt, new JobStatus(job, POOL, done)));
  }
}
