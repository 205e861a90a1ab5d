package io.sluice.query;

import io.sluice.model.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A few threads with a short queue, for work that must stay off the event loop. */
final class Workers implements AutoCloseable {
  private static final int THREADS = 2;
  private static final int MOST_WAITING = 10_000;

  private final ExecutorService executor;

  Workers(String name) {
    executor =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MOST_WAITING),
            work -> new Thread(work, name));
  }

  <T> CompletableFuture<T> run(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, executor);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          new Refusal(
              Refusal.Kind.UNAVAILABLE, "The service is busy or stopping. Try again shortly."));
    }
  }

  @Override
  public void close() {
    executor.shutdown();
  }
}
