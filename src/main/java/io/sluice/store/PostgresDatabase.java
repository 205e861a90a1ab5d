package io.sluice.store;

import io.sluice.threads.Daemons;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A PostgreSQL database, owned for as long as its leader lock is held. A thread keeps the lock, so
 * that a long recovery or commit does not look like silence.
 */
final class PostgresDatabase implements Database {
  private static final System.Logger LOG = System.getLogger(PostgresDatabase.class.getName());
  private static final int BEATS_PER_TIMEOUT = 6;

  // A row's fixed columns and index entries, and the text that can be long.
  private static final String JOB_BYTES =
      "300 + octet_length(job_id)"
          + " + coalesce(octet_length(query), 0) + coalesce(octet_length(query_options), 0)"
          + " + coalesce(octet_length(labels), 0) + coalesce(octet_length(error_message), 0)";

  private static final String COUNT_NEW_JOBS =
      """
      UPDATE checkpoint SET (history_bytes, history_counted_to) = (
        SELECT history_bytes + coalesce(sum(%s), 0), coalesce(max(position), history_counted_to)
        FROM finished_jobs WHERE position > history_counted_to)
      RETURNING history_bytes\
      """
          .formatted(JOB_BYTES);

  private static final String DELETE_AND_COUNT =
      """
      WITH gone AS (DELETE FROM finished_jobs WHERE %s RETURNING %s AS bytes)
      UPDATE checkpoint SET history_bytes = history_bytes - (SELECT coalesce(sum(bytes), 0) FROM gone)
      RETURNING (SELECT count(*) FROM gone)\
      """;

  private final PostgresServer server;
  private final LeaderLock lock;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final List<Connection> connections = new ArrayList<>();

  /** Takes over a lock that is held. */
  PostgresDatabase(PostgresServer server, LeaderLock lock) {
    this.server = server;
    this.lock = lock;
    Daemons.start("sluice-leader-lock", this::keepLock);
  }

  private void keepLock() {
    long beatMs = server.settings().leaderTimeout().toMillis() / BEATS_PER_TIMEOUT;
    try {
      while (!ended.await(beatMs, TimeUnit.MILLISECONDS)) {
        lock.keep();
      }
    } catch (StoreException | InterruptedException e) {
      if (ended.getCount() > 0) {
        LOG.log(System.Logger.Level.WARNING, e.getMessage());
        close();
      }
    }
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = server.connect();
    synchronized (this) {
      if (ended.getCount() == 0) {
        connection.close();
        throw new SQLException("this instance has lost the lead.");
      }
      connections.add(connection);
    }
    return connection;
  }

  @Override
  public String rowKeyType() {
    return "BIGINT";
  }

  /** Counts finished jobs alone, by their content: deleting rows leaves the files as they are. */
  @Override
  public long usedBytes(Session session) throws SQLException {
    return session.number(COUNT_NEW_JOBS);
  }

  @Override
  public int deleteFinished(Session session, String condition, Object... values)
      throws SQLException {
    return (int) session.number(DELETE_AND_COUNT.formatted(condition, JOB_BYTES), values);
  }

  /** PostgreSQL does not tell. */
  @Override
  public long freeBytes(Session session) {
    return Long.MAX_VALUE;
  }

  @Override
  public String describe() {
    return server.settings().toString();
  }

  /** Also wakes whoever waits for an answer from a server that is out of reach. */
  @Override
  public synchronized void close() {
    ended.countDown();
    connections.forEach(Session::abort);
    lock.close();
  }
}
