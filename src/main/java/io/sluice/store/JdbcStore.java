package io.sluice.store;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobPage;
import io.sluice.model.JobStatus;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The store on a relational database, with one connection that writes and one that reads. */
final class JdbcStore implements Store {
  private final Database database;
  private final Session writing;
  private final JobWriter jobs;
  private final CatalogLog catalog;
  private final Retention retention;
  private final long epoch;
  private Session reading;
  private long commitNumber;

  private JdbcStore(Database database, StoreSettings settings, Session writing)
      throws SQLException {
    this.database = database;
    this.writing = writing;
    jobs = new JobWriter(writing);
    catalog = new CatalogLog(writing);
    retention = new Retention(database, settings, writing);
    epoch =
        writing.transaction(
            "preparing its tables",
            () -> {
              Migrations.apply(writing, database);
              writing.update(
                  "UPDATE checkpoint SET epoch = epoch + 1, commit_number = commit_number + 1");
              commitNumber = writing.number("SELECT commit_number FROM checkpoint");
              return writing.number("SELECT epoch FROM checkpoint");
            });
    reading = new Session(database.connect());
  }

  /** Takes over the database, and closes it even if it cannot be opened. */
  static Store open(Database database, StoreSettings settings) {
    try {
      Session writing = new Session(database.connect());
      try {
        return new JdbcStore(database, settings, writing);
      } catch (SQLException | RuntimeException e) {
        writing.close();
        throw e;
      }
    } catch (SQLException e) {
      database.close();
      throw new StoreException("connecting", e);
    } catch (RuntimeException e) {
      database.close();
      throw e;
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
          requireEpoch(
              writing.update("UPDATE checkpoint SET epoch = epoch WHERE epoch = ?", epoch));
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
          // First, since it locks the row: a new leader raises the epoch before this or after all.
          requireEpoch(
              writing.update(
                  "UPDATE checkpoint SET commit_number = ?, time = ?, last_sequence = ? WHERE epoch = ?",
                  stamp.commitNumber,
                  checkpoint.time(),
                  checkpoint.lastSequence(),
                  epoch));
          for (Event event : events) {
            write(event, stamp);
          }
          jobs.flush();
          return true;
        });
  }

  @Override
  public void confirmLead() {
    writing.transaction("confirming the lead", this::requireEpoch);
  }

  private boolean requireEpoch() throws SQLException {
    requireEpoch(writing.number("SELECT count(*) FROM checkpoint WHERE epoch = ?", epoch));
    return true;
  }

  private static void requireEpoch(long rowsAtOurEpoch) throws SQLException {
    if (rowsAtOurEpoch == 0) {
      throw new SQLException("another instance has taken the lead.");
    }
  }

  private void write(Event event, Stamp stamp) throws SQLException {
    switch (event) {
      case Event.JobEvent change -> jobs.write(change, stamp);
      case Event.JobBypassed job -> jobs.write(job, stamp);
      case Event.AdminEvent change -> catalog.write(change, stamp);
      case Event.QueueMoved move -> QueueMoves.write(writing, move, stamp);
      default -> {}
    }
  }

  @Override
  public Map<JobKey, JobStatus> findFinished(Collection<JobKey> keys) {
    return read("looking for a job", () -> new JobReader(reading).findFinished(keys));
  }

  @Override
  public Optional<JobDetails> details(Job job) {
    return read("reading a job", () -> Optional.ofNullable(new JobReader(reading).details(job)));
  }

  @Override
  public JobPage list(JobFilter filter, List<JobStatus> unfinished) {
    return read(
        "listing jobs", () -> new JobListing(new JobReader(reading), filter).page(unfinished));
  }

  /** This connection may be idle for days, so a firewall may have dropped it: try a new one. */
  private <T> T read(String doing, Session.Work<T> work) {
    try {
      return reading.transaction(doing, work);
    } catch (StoreException first) {
      reading.close();
      try {
        reading = new Session(database.connect());
      } catch (SQLException e) {
        throw new StoreException(doing, e);
      }
      return reading.transaction(doing, work);
    }
  }

  @Override
  public boolean prune(long now, int mostJobs) {
    return writing.transaction(
        "deleting old history",
        () -> {
          boolean more = retention.prune(now, mostJobs);
          requireEpoch();
          return more;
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
    return writing.transaction("measuring the disk", () -> database.freeBytes(writing));
  }

  @Override
  public void close() {
    reading.close();
    writing.close();
    database.close();
  }
}
