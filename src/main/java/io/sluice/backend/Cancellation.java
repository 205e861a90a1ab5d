package io.sluice.backend;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The wish to stop one query, passed on to whatever is running it. Safe from any thread. */
public final class Cancellation {
  private static final Executor SOON = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS);

  interface Interruptible<E extends Exception> {
    void run() throws E;
  }

  private final AtomicBoolean cancelled = new AtomicBoolean();
  private final AtomicReference<@Nullable Runnable> interrupt = new AtomicReference<>();

  /** Never blocks, and may be repeated. */
  public void cancel() {
    if (!cancelled.getAndSet(true)) {
      SOON.execute(this::insist);
    }
  }

  /** Throws a {@link QueryFailure} if the query has been cancelled. */
  public void check() {
    if (cancelled.get()) {
      throw QueryFailure.stopped();
    }
  }

  boolean isCancelled() {
    return cancelled.get();
  }

  /** Does the work, and once cancelled calls {@code stop} from another thread until it ends. */
  <E extends Exception> void during(Runnable stop, Interruptible<E> work) throws E {
    interrupt.set(stop);
    try {
      check();
      work.run();
    } finally {
      interrupt.set(null);
    }
  }

  // A database forgets a cancellation that arrives just before the statement does.
  private void insist() {
    Runnable stop = interrupt.get();
    if (stop != null) {
      stop.run();
      SOON.execute(this::insist);
    }
  }
}
