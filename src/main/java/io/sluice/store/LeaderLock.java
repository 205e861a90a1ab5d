package io.sluice.store;

import io.sluice.model.Leader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A session of its own in which to hold the advisory lock that makes an instance the leader.
 * PostgreSQL ends the session when it falls silent, which frees the lock of a leader that is frozen
 * or cut off, with no clocks to compare. Safe to call from any thread.
 */
final class LeaderLock implements AutoCloseable {
  // "SLCE", and the schema, so that deployments can share a database.
  private static final String TAKE =
      "SELECT pg_try_advisory_lock(1397506885, oid::int)::int"
          + " FROM pg_namespace WHERE nspname = current_schema()";

  // A leader that froze in mid-commit would hold the epoch's row for as long as it stays frozen.
  private static final String END_OPEN_COMMITS =
      """
      SELECT count(pg_terminate_backend(pid)) FROM pg_locks
      WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND relation = to_regclass('checkpoint') AND mode = 'RowExclusiveLock'\
      """;

  private final Session session;

  LeaderLock(PostgresServer server) throws SQLException {
    int timeoutMs = (int) server.settings().leaderTimeout().toMillis();
    Connection connection = server.connect();
    session = new Session(connection);
    try {
      connection.setNetworkTimeout(Runnable::run, timeoutMs);
      session.executeOnce("SET idle_session_timeout = " + timeoutMs);
      session.executeOnce("SET idle_in_transaction_session_timeout = " + timeoutMs);
      connection.commit();
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  synchronized boolean tryToTake() {
    return session.transaction(
        "asking for the lead",
        () -> {
          boolean taken = session.number(TAKE) == 1;
          if (taken) {
            session.number(END_OPEN_COMMITS);
          }
          return taken;
        });
  }

  /** Breaks the silence. */
  synchronized void keep() {
    session.transaction("keeping the lead", () -> session.number("SELECT 1"));
  }

  synchronized void announce(Leader self) {
    session.transaction(
        "announcing the leader",
        () ->
            session.update(
                "UPDATE leader SET address = ?, certificate = ?",
                self.address(),
                self.certificate()));
  }

  /** Empty until the first leader has made the tables and announced itself. */
  synchronized Optional<Leader> announced() {
    return session.transaction(
        "looking for the leader",
        () -> {
          List<Leader> found = new ArrayList<>();
          if (session.number("SELECT count(to_regclass('leader'))") == 1) {
            session.query(
                "SELECT address, certificate FROM leader WHERE address IS NOT NULL",
                row -> found.add(new Leader(row.getString(1), row.getString(2))));
          }
          return found.stream().findFirst();
        });
  }

  @Override
  public synchronized void close() {
    session.close();
  }
}
