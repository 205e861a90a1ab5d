package io.sluice.cli;

import io.sluice.client.Signal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The process of a command that serves until it gets a signal. */
final class Lifetime {
  private final CompletableFuture<Signal> signalled = new CompletableFuture<>();

  /** Takes over the process's log, its signals and the deaths of its threads. */
  Lifetime(Logging.Verbosity verbosity) {
    Logging.start(verbosity);
    Signal.trapAll(signalled::complete);
    Thread.setDefaultUncaughtExceptionHandler(Lifetime::threadDied);
  }

  /** Out of memory, a process may be too broken to stop by itself, and then nothing restarts it. */
  private static void threadDied(Thread thread, Throwable cause) {
    try {
      System.getLogger(Lifetime.class.getName())
          .log(System.Logger.Level.ERROR, "Thread " + thread.getName() + " died", cause);
    } finally {
      if (cause instanceof OutOfMemoryError) {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  /** Fails as {@code end} does. */
  void awaitSignalOr(CompletableFuture<?> end) {
    CompletableFuture.anyOf(signalled, end).join();
  }

  boolean signalledWithin(Duration wait) {
    try {
      signalled.get(wait.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException | ExecutionException e) {
      throw new CompletionException(e);
    }
  }
}
