package io.sluice.store;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobPage;
import io.sluice.model.JobStatus;
import io.sluice.model.Refusal;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The store on a relational database, with one connection that writes and one that reads. */
final class JdbcStore implements Store {
  private final Database database;
  private final StoreSettings settings;
  private final Session writing;
  private final Session reading;
  private final JobWriter jobs;
  private final CatalogLog catalog;
  private final OldestJob oldestJob;
  private long commitNumber;

  private JdbcStore(Database database, StoreSettings settings, Session writing, Session reading) {
    this.database = database;
    this.settings = settings;
    this.writing = writing;
    this.reading = reading;
    jobs = new JobWriter(writing);
    catalog = new CatalogLog(writing);
    oldestJob = new OldestJob(writing);
    commitNumber =
        writing.transaction(
            "preparing its tables",
            () -> {
              Migrations.apply(writing, database);
              // A write, so that a read-only store fails now and not at the first job.
              writing.update("UPDATE checkpoint SET commit_number = commit_number + 1");
              return writing.number("SELECT commit_number FROM checkpoint");
            });
  }

  static Store open(Database database, StoreSettings settings) {
    Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(database));
    try {
      Session writing = new Session(database.connect());
      opened.push(writing);
      Session reading = new Session(database.connect());
      opened.push(reading);
      return new JdbcStore(database, settings, writing, reading);
    } catch (SQLException | StoreException | Refusal e) {
      closeAll(opened);
      throw e instanceof Refusal refusal
          ? refusal
          : new Refusal(
              Refusal.Kind.FAILED_PRECONDITION,
              "Cannot open the store %s: %s".formatted(database.describe(), e.getMessage()));
    }
  }

  @Override
  public Checkpoint checkpoint() {
    return writing.transaction(
        "starting",
        () ->
            new Checkpoint(
                writing.number("SELECT time FROM checkpoint"),
                writing.number("SELECT last_sequence FROM checkpoint")));
  }

  @Override
  public List<Event.AdminEvent> catalog() {
    return writing.transaction("reading the reservations", catalog::inForce);
  }

  @Override
  public void forEachUnfinished(Consumer<JobStatus> reader) {
    writing.transaction(
        "reading the unfinished jobs",
        () -> {
          new JobReader(writing).forEachUnfinished(reader);
          return true;
        });
  }

  @Override
  public void startWith(SlotSettings slots) {
    writing.transaction(
        "noting the configured slots",
        () -> {
          slots.appendIfChanged(writing);
          return true;
        });
  }

  @Override
  public void commit(List<Event> events, Checkpoint checkpoint) {
    Stamp stamp = new Stamp(++commitNumber);
    writing.transaction(
        "committing",
        () -> {
          for (Event event : events) {
            write(event, stamp);
          }
          jobs.flush();
          return writing.update(
              "UPDATE checkpoint SET commit_number = ?, time = ?, last_sequence = ?",
              stamp.commitNumber,
              checkpoint.time(),
              checkpoint.lastSequence());
        });
  }

  private void write(Event event, Stamp stamp) throws SQLException {
    if (event instanceof Event.JobEvent change) {
      jobs.write(change, stamp);
    } else if (event instanceof Event.JobBypassed job) {
      jobs.write(job, stamp);
    } else if (event instanceof Event.AdminEvent change) {
      catalog.write(change, stamp);
    } else if (event instanceof Event.QueueMoved move) {
      QueueMoves.write(writing, move, stamp);
    }
  }

  @Override
  public Map<JobKey, JobStatus> findFinished(Collection<JobKey> keys) {
    return reading.transaction(
        "looking for a job", () -> new JobReader(reading).findFinished(keys));
  }

  @Override
  public Optional<JobDetails> details(Job job) {
    return reading.transaction(
        "reading a job", () -> Optional.ofNullable(new JobReader(reading).details(job)));
  }

  @Override
  public JobPage list(JobFilter filter, List<JobStatus> unfinished) {
    return reading.transaction(
        "listing jobs", () -> new JobListing(new JobReader(reading), filter).page(unfinished));
  }

  @Override
  public boolean prune(long now, int mostJobs) {
    return writing.transaction(
        "deleting old history",
        () -> {
          long ageCutoff = now - settings.retention().toMillis();
          boolean tooLarge = database.usedBytes(writing) > settings.maxBytes();
          // Jobs end in the order of their positions, so the oldest are always at the front.
          int deleted =
              writing.update(
                  "DELETE FROM finished_jobs WHERE ended_at < ? AND position IN"
                      + " (SELECT position FROM finished_jobs ORDER BY position LIMIT ?)",
                  tooLarge ? Job.NEVER : ageCutoff,
                  mostJobs);
          // The logs say who changed what, so size reaches them only once no job is left to go.
          long logCutoff =
              Math.min(
                  tooLarge && deleted == 0 ? Job.NEVER : ageCutoff,
                  oldestJob.createdNoEarlierThan(now));
          deleted += catalog.prune(logCutoff, mostJobs);
          deleted += QueueMoves.prune(writing, logCutoff, mostJobs);
          return deleted >= mostJobs;
        });
  }

  @Override
  public Feed feed() {
    try {
      return new Feed(database.connect());
    } catch (SQLException e) {
      throw new StoreException("connecting", e);
    }
  }

  @Override
  public long freeBytes() {
    try {
      return database.freeBytes();
    } catch (IOException e) {
      throw new StoreException("measuring the disk", e);
    }
  }

  @Override
  public void close() {
    closeAll(List.of(reading, writing, database));
  }

  private static void closeAll(Collection<AutoCloseable> resources) {
    for (AutoCloseable resource : resources) {
      try {
        resource.close();
      } catch (Exception e) {
        // Everything acknowledged is committed already, and the rest must still be closed.
        System.getLogger(JdbcStore.class.getName())
            .log(System.Logger.Level.WARNING, "The store did not close cleanly: " + e.getMessage());
      }
    }
  }
}
