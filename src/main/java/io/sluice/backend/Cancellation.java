package io.sluice.backend;

import io.sluice.threads.Daemons;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The wish to stop one query, passed on to whatever is running it. Safe from any thread. */
public final class Cancellation {
  // Stopping may wait for a database, so each try has a thread of its own.
  private static final Executor THREADS =
      Executors.newCachedThreadPool(Daemons.named("sluice-cancel"));
  private static final long SHORTEST_PAUSE_MS = 10;
  private static final long LONGEST_PAUSE_MS = 500;

  /** Work that another thread can stop. */
  public interface Interruptible<E extends Exception> {
    void run() throws E;
  }

  private final AtomicBoolean cancelled = new AtomicBoolean();
  private final AtomicReference<@Nullable Runnable> interrupt = new AtomicReference<>();

  /** Never blocks, and may be repeated. */
  public void cancel() {
    if (!cancelled.getAndSet(true)) {
      insistAfter(SHORTEST_PAUSE_MS);
    }
  }

  /** Throws a {@link QueryFailure} if the query has been cancelled. */
  public void check() {
    if (cancelled.get()) {
      throw QueryFailure.stopped();
    }
  }

  public boolean isCancelled() {
    return cancelled.get();
  }

  /**
   * Does the work, and once cancelled calls {@code stop} from other threads until it ends. A call
   * may still be on its way afterwards, unless {@link #isCancelled} is then false.
   */
  public <E extends Exception> void during(Runnable stop, Interruptible<E> work) throws E {
    interrupt.set(stop);
    try {
      check();
      work.run();
    } finally {
      interrupt.set(null);
    }
  }

  // A database forgets a cancellation that arrives just before the statement does.
  private void insistAfter(long pauseMs) {
    CompletableFuture.delayedExecutor(pauseMs, TimeUnit.MILLISECONDS, THREADS)
        .execute(() -> {
          Runnable stop = interrupt.get();
          if (stop != null) {
            insistAfter(Math.min(2 * pauseMs, LONGEST_PAUSE_MS));
            stop.run();
          }
        });
  }
}
