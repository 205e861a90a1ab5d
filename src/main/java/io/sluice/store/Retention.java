package io.sluice.store;

import io.sluice.model.Job;
import java.sql.SQLException;

/** Deletes what is past the limits of age and size, oldest first and a little at a time. */
final class Retention {
  private final Database database;
  private final StoreSettings settings;
  private final Session session;
  private final OldestJob oldestJob;
  // Until PostgreSQL vacuums, a search from the very start passes every deleted job again.
  private long firstPosition;

  Retention(Database database, StoreSettings settings, Session session) {
    this.database = database;
    this.settings = settings;
    this.session = session;
    oldestJob = new OldestJob(session);
  }

  /** Returns whether there may be more. */
  boolean prune(long now, int mostJobs) throws SQLException {
    long ageCutoff = now - settings.retention().toMillis();
    boolean tooLarge = database.usedBytes(session) > settings.maxBytes();
    firstPosition =
        session.number(
            "SELECT coalesce(min(position), ?) FROM finished_jobs WHERE position >= ?",
            firstPosition,
            firstPosition);
    // Jobs end in the order of their positions, so the oldest are always at the front.
    int deleted =
        database.deleteFinished(
            session,
            "ended_at < ? AND position BETWEEN ? AND (SELECT max(position) FROM"
                + " (SELECT position FROM finished_jobs WHERE position >= ? ORDER BY position LIMIT ?)"
                + " AS oldest)",
            tooLarge ? Job.NEVER : ageCutoff,
            firstPosition,
            firstPosition,
            mostJobs);
    // The logs say who changed what, so size reaches them only once no job is left to go.
    long logCutoff =
        Math.min(
            tooLarge && deleted == 0 ? Job.NEVER : ageCutoff, oldestJob.createdNoEarlierThan(now));
    deleted += new CatalogLog(session).prune(logCutoff, mostJobs);
    deleted += QueueMoves.prune(session, logCutoff, mostJobs);
    return deleted >= mostJobs;
  }
}
