package io.sluice.store;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobFilter;
import io.sluice.model.JobKey;
import io.sluice.model.JobPage;
import io.sluice.model.JobStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The only truth. Every method blocks, and fails with a {@link StoreException}. One thread may look
 * for jobs ({@link #findFinished}, {@link #details}, {@link #list}) while another calls the rest.
 */
public interface Store extends AutoCloseable {
  /**
   * What an engine must know of the one before it.
   *
   * @param time no stored event is later
   */
  record Checkpoint(long time, long lastSequence) {}

  /**
   * Opens the SQLite store of a data folder, creating or migrating it as needed, and keeps other
   * processes out. A store on PostgreSQL is won in an {@link Election} instead.
   *
   * @throws Refusal if the folder is unusable, in use, or from a newer version
   */
  static Store open(StoreSettings settings) {
    Database database = new SqliteDatabase(DataFolder.lock(settings.data()));
    try {
      return JdbcStore.open(database, settings);
    } catch (StoreException e) {
      throw e.refusingToOpen(database.describe());
    }
  }

  /** Whether the event changes what is stored. */
  static boolean keeps(Event event) {
    return event instanceof Event.JobEvent
        || event instanceof Event.AdminEvent
        || event instanceof Event.JobBypassed
        || event instanceof Event.QueueMoved;
  }

  Checkpoint checkpoint();

  /** The reservations, then the assignments, then the options in force, each as a creation. */
  List<Event.AdminEvent> catalog();

  /** Reads each unfinished job, in the order of submission. */
  void forEachUnfinished(Consumer<JobStatus> reader);

  /** Notes the slots that the service starts with, unless they are those of its last start. */
  void startWith(SlotSettings slots);

  /** Stores all of the events or none, and returns once they would survive a power cut. */
  void commit(List<Event> events, Checkpoint checkpoint);

  /** Fails if another instance has taken the lead, as a commit would. */
  void confirmLead();

  /** Those of the jobs that have finished and are still retained. */
  Map<JobKey, JobStatus> findFinished(Collection<JobKey> keys);

  /** Empty once the job is past retention. */
  Optional<JobDetails> details(Job job);

  /**
   * A page of jobs, finished or not.
   *
   * @param unfinished the first that the filter wants, one more than a page if there are so many
   */
  JobPage list(JobFilter filter, List<JobStatus> unfinished);

  /**
   * Deletes some of what is past retention.
   *
   * @return whether there may be more
   */
  boolean prune(long now, int mostJobs);

  /** Opens a feed, which the caller closes. Any thread may call this. */
  Feed feed();

  /** How much more the disk can take. */
  long freeBytes();

  @Override
  void close();
}
