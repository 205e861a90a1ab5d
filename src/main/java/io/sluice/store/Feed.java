package io.sluice.store;

import io.sluice.model.Event;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.PoolId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows the store from outside the commit path, on a connection of its own. It remembers what it
 * has handed over, so after a failure of either side close it and open another. Confined to one
 * thread at a time; every method blocks, and fails with a {@link StoreException}.
 */
public final class Feed implements AutoCloseable {
  /**
   * A job that has been through the queue.
   *
   * @param query null for a lease, as is {@code statementType}
   * @param moves each time that it left a pool while it waited, oldest first
   */
  public record Entry(
      JobStatus status,
      Labels labels,
      @Nullable String query,
      @Nullable String statementType,
      List<Departure> moves) {}

  /** A waiting job left a pool for another. */
  public record Departure(long at, PoolId from) {}

  /** Takes what one pull finds, in the order of these methods. */
  public interface Reader {
    /**
     * Every retained change to reservations, assignments and slots, oldest first, and the options
     * now.
     */
    void catalog(List<Event.AdminEvent> log, List<SlotSettings> slots) throws SQLException;

    /** The job is no longer unfinished. Positions only grow. */
    void finished(long position, Entry job) throws SQLException;

    /** Every unfinished job is about to be given again. */
    void forgetUnfinished() throws SQLException;

    /** The job is new or has changed. */
    void unfinished(Entry job) throws SQLException;
  }

  /**
   * Where a pull ended.
   *
   * @param time no stored event is later
   * @param oldest the finished jobs before this position have been pruned
   * @param done the share of the store that the reader now has; at 1, exactly one commit's state
   */
  public record Pulled(long time, long oldest, double done) {}

  private static final int ROWS_PER_PULL = 122_880;
  // Each may hold a megabyte of query text.
  private static final int ROWS_AT_ONCE = 32;
  private static final String MORE = "labels, query, statement_type, submitted_reservation";
  private static final String FINISHED =
      "SELECT %s, %s, %s, %s, position FROM finished_jobs WHERE "
          .formatted(JobReader.FIXED, JobReader.PROGRESS, JobReader.ENDING, MORE);
  private static final String UNFINISHED =
      "SELECT %s, %s, NULL, NULL, NULL, NULL, %s FROM live_jobs WHERE commit_number > ?"
          .formatted(JobReader.FIXED, JobReader.PROGRESS, MORE);
  private static final int LABELS = 22;
  private static final int POSITION = LABELS + 4;

  private final Session session;
  private long position;
  private long commit;
  private List<Long> catalogVersion = List.of();
  private long lastMove = -1;
  private QueueMoves moves = new QueueMoves();

  Feed(Connection connection) throws SQLException {
    session = new Session(connection, ROWS_AT_ONCE);
    // The statements of a pull must all see the same commit.
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
  }

  /**
   * Goes on after the finished jobs that a reader has kept, if they came from this store as it is.
   *
   * @param first the position of the first job that was kept, and {@code last} of the last
   * @param isLast tells the last job from any other
   * @return false if the reader must drop them and begin again
   */
  public boolean resume(long first, long last, Predicate<JobStatus> isLast) {
    return session.transaction(
        "checking the history",
        () -> {
          List<JobStatus> found = new ArrayList<>();
          JobReader reader = new JobReader(session);
          session.query(FINISHED + "position = ?", row -> found.add(reader.finished(row)), last);
          boolean same =
              found.stream().anyMatch(isLast)
                  && session.number(
                          "SELECT 1 FROM finished_jobs WHERE position < ? AND sequence + 0 > 0 LIMIT 1",
                          first)
                      == 0;
          position = same ? last : 0;
          return same;
        });
  }

  /** Hands over what is new. A long history takes many pulls, so that no transaction is long. */
  public Pulled pull(Reader reader) {
    return session.transaction("reading the history", () -> read(reader));
  }

  private Pulled read(Reader reader) throws SQLException {
    long time = session.number("SELECT time FROM checkpoint");
    long latest = session.number("SELECT commit_number FROM checkpoint");
    long newest = session.number("SELECT max(position) FROM finished_jobs");
    long oldest =
        newest == 0 ? Long.MAX_VALUE : session.number("SELECT min(position) FROM finished_jobs");
    readLogs(reader);
    // Jobs may have ended and been pruned unseen.
    if (oldest > position && commit < latest) {
      commit = 0;
    }
    readFinished(reader);
    if (position < newest) {
      return new Pulled(time, oldest, (double) (position - oldest) / (newest - oldest + 1));
    }
    if (commit == 0) {
      reader.forgetUnfinished();
    }
    if (commit < latest) {
      JobReader jobs = new JobReader(session);
      session.query(
          UNFINISHED, row -> reader.unfinished(entry(jobs.unfinished(row, moves), row)), commit);
      commit = latest;
    }
    return new Pulled(time, oldest, 1);
  }

  private void readLogs(Reader reader) throws SQLException {
    CatalogLog catalog = new CatalogLog(session);
    List<Long> version = catalog.version();
    if (!version.equals(catalogVersion)) {
      reader.catalog(catalog.history(), SlotSettings.oldestFirst(session));
      catalogVersion = version;
    }
    long move = session.number("SELECT max(position) FROM queue_moves");
    if (move != lastMove) {
      moves = QueueMoves.readFrom(session, 0);
      lastMove = move;
      // A move changes waiting jobs without touching their rows.
      commit = 0;
    }
  }

  private void readFinished(Reader reader) throws SQLException {
    JobReader jobs = new JobReader(session);
    session.query(
        FINISHED + "position > ? ORDER BY position LIMIT ?",
        row -> {
          position = row.getLong(POSITION);
          if (row.getLong(1) > 0) {
            reader.finished(position, entry(jobs.finished(row), row));
          }
        },
        position,
        ROWS_PER_PULL);
  }

  private Entry entry(JobStatus status, ResultSet row) throws SQLException {
    return new Entry(
        status,
        Columns.labels(row.getString(LABELS)),
        row.getString(LABELS + 1),
        row.getString(LABELS + 2),
        moves.departures(status, row.getString(LABELS + 3)));
  }

  /** Fails a pull that waits for a server. Unlike the rest, safe to call from any thread. */
  public void abort() {
    session.abort();
  }

  @Override
  public void close() {
    session.close();
  }
}
