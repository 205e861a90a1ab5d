package io.sluice.backend.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.BackendSettings;
import io.sluice.backend.Cancellation;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one database. The {@link ConnectionLine} already bounds their number, so
 * nobody waits here for another's, and each refusal reaches the job that met it. Safe from any
 * thread.
 */
final class Connections implements AutoCloseable {
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(200);

  private final String url;
  private final Properties properties = new Properties();
  private final Dialect dialect;
  private final Driver driver;
  private final Duration patience;

  // Guarded by this.
  private final Deque<Connection> idle = new ArrayDeque<>();
  private boolean closed;

  /**
   * @param patience how long a job waits for a database that is out of reach. Without it, a restart
   *     of a few seconds would fail the whole queue
   */
  Connections(BackendSettings.Jdbc settings, Dialect dialect, Duration patience) {
    this.url = settings.url();
    this.dialect = dialect;
    this.driver = Drivers.find(settings);
    this.patience = patience;
    properties.putAll(dialect.properties(url));
    Optional.ofNullable(settings.user()).ifPresent(user -> properties.put("user", user));
    Optional.ofNullable(settings.password()).ifPresent(word -> properties.put("password", word));
  }

  /** A connection on which the transaction has begun. It must be {@linkplain #release released}. */
  Connection take(Dialect.Transaction transaction, Cancellation cancellation) throws SQLException {
    for (Connection reused = takeIdle(); reused != null; reused = takeIdle()) {
      try {
        return begun(reused, transaction, cancellation);
      } catch (SQLException brokenWhileIdle) {
        // Nothing of the job has been sent yet.
        cancellation.check();
      }
    }
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      try {
        return begun(requireNonNull(driver.connect(url, properties)), transaction, cancellation);
      } catch (SQLException e) {
        if (dialect.troubleOf(e) != Dialect.Trouble.CONNECTION
            || System.nanoTime() - deadline > 0) {
          throw e;
        }
        LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        cancellation.check();
      }
    }
  }

  private Connection begun(
      Connection connection, Dialect.Transaction transaction, Cancellation cancellation)
      throws SQLException {
    try {
      // Trino may keep even this in a queue of its own.
      cancellation.during(() -> cut(connection), () -> dialect.begin(connection, transaction));
      return connection;
    } catch (SQLException | RuntimeException e) {
      drop(connection);
      throw e;
    }
  }

  /** Keeps the connection for another job if nothing of this text is left on it. */
  void release(Connection connection, Outline outline) {
    boolean kept = false;
    try {
      kept = dialect.reset(connection, outline) && keep(connection);
    } catch (SQLException broken) {
      // It is dropped below.
    } finally {
      if (!kept) {
        drop(connection);
      }
    }
  }

  /** Closes it, which rolls back what is open. */
  static void drop(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception broken) {
      // The job's outcome is settled, and this must not change it.
    }
  }

  /** Ends it while another thread waits on it. */
  static void cut(Connection connection) {
    drop(() -> connection.abort(Runnable::run));
  }

  private synchronized @Nullable Connection takeIdle() {
    return idle.pollFirst();
  }

  private synchronized boolean keep(Connection connection) {
    return !closed && idle.offerFirst(connection);
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(Connections::drop);
    idle.clear();
  }
}
