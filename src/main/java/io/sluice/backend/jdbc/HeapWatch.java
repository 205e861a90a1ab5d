package io.sluice.backend.jdbc;

import com.sun.management.ThreadMXBean;
import io.sluice.threads.Daemons;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Cuts a connection once the thread that reads it has allocated too much. It suits a driver that
 * keeps all that it reads until its call returns.
 */
final class HeapWatch {
  /** What one query may hold at once. */
  static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 10;

  private static final long PERIOD_MS = 10;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("sluice-heap-watch"));

  /** A query needs more than {@link #MOST_BYTES}. */
  static final class Exceeded extends SQLException {
    Exceeded() {
      super("What the backend sent at once takes more than a tenth of the service's heap.");
    }
  }

  private final Connection connection;
  private final long reader = Thread.currentThread().threadId();
  private final long limit = THREADS.getCurrentThreadAllocatedBytes() + MOST_BYTES;
  private final Future<?> checks;

  // Guarded by this.
  private boolean ended;
  private boolean cut;

  /** Watches the calling thread from now on. */
  HeapWatch(Connection connection) {
    this.connection = connection;
    checks = TIMER.scheduleWithFixedDelay(this::check, PERIOD_MS, PERIOD_MS, TimeUnit.MILLISECONDS);
  }

  private synchronized void check() {
    if (!ended && THREADS.getThreadAllocatedBytes(reader) > limit) {
      cut = true;
      Connections.cut(connection);
    }
  }

  /** If this returns, the connection is whole and will be left alone. */
  synchronized void end() throws Exceeded {
    ended = true;
    checks.cancel(false);
    if (cut) {
      throw new Exceeded();
    }
  }
}
