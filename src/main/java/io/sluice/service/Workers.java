package io.sluice.service;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A few threads for work that must stay off the event loop and the writer. Its owners, such as
 * projects, take turns, so one with a backlog delays another by one piece of work at most.
 */
public final class Workers implements AutoCloseable {
  // With a third thread, one is always free for somebody else.
  private static final int MOST_RUNNING_FOR_ONE = 2;

  // Planning recurses, and the deepest SQL that is allowed can overflow the usual megabyte.
  private static final long STACK_BYTES = 32L << 20;

  private static final class Worker extends Thread {
    Worker(Runnable work, String name) {
      super(null, work, name, STACK_BYTES);
    }
  }

  private static final class Line {
    final Deque<Runnable> waiting = new ArrayDeque<>();
    int running;
  }

  private final String purpose;
  private final int mostWaiting;
  private final ExecutorService threads;
  private final Map<Object, Line> lines = new HashMap<>();
  private final Set<Object> turns = new LinkedHashSet<>();
  private int waiting;
  private int idleThreads;

  /**
   * Starts no thread until there is work.
   *
   * @param purpose what the work waits for, such as "planning"
   * @param mostWaiting for all owners together; one may have half
   */
  public Workers(String purpose, int threadCount, int mostWaiting) {
    this.purpose = purpose;
    idleThreads = threadCount;
    this.mostWaiting = mostWaiting;
    threads =
        Executors.newFixedThreadPool(threadCount, work -> new Worker(work, "sluice-" + purpose));
  }

  /** Whether the current thread is a worker, on which a callback may take its time. */
  public static boolean isWorking() {
    return Thread.currentThread() instanceof Worker;
  }

  public synchronized <T> CompletableFuture<T> run(Object owner, Supplier<T> work) {
    Line line = lines.get(owner);
    if (line != null && line.waiting.size() >= mostWaiting / 2) {
      return CompletableFuture.failedFuture(
          Refusal.overQuota(
              "%s has its maximum of %s requests waiting for %s."
                  .formatted(owner, mostWaiting / 2, purpose)));
    }
    if (waiting >= mostWaiting) {
      return CompletableFuture.failedFuture(
          Refusal.overQuota(
              "the service has its maximum of %s requests waiting for %s."
                  .formatted(mostWaiting, purpose)));
    }
    if (threads.isShutdown()) {
      return CompletableFuture.failedFuture(Refusals.stopping());
    }
    return CompletableFuture.supplyAsync(work, task -> enqueue(owner, task));
  }

  private synchronized void enqueue(Object owner, Runnable task) {
    waiting++;
    lines.computeIfAbsent(owner, _ -> new Line()).waiting.add(task);
    review(owner);
    if (idleThreads > 0) {
      idleThreads--;
      threads.execute(this::drain);
    }
  }

  private void drain() {
    for (Runnable task = take(); task != null; task = take()) {
      task.run();
    }
  }

  private synchronized @Nullable Runnable take() {
    if (turns.isEmpty()) {
      idleThreads++;
      return null;
    }
    Object owner = turns.iterator().next();
    Line line = requireNonNull(lines.get(owner));
    Runnable task = line.waiting.remove();
    waiting--;
    line.running++;
    turns.remove(owner);
    review(owner);
    return () -> {
      task.run();
      ended(owner, line);
    };
  }

  private synchronized void ended(Object owner, Line line) {
    line.running--;
    // To the back, behind those who came while it ran.
    turns.remove(owner);
    review(owner);
  }

  private void review(Object owner) {
    Line line = requireNonNull(lines.get(owner));
    if (!line.waiting.isEmpty() && line.running < MOST_RUNNING_FOR_ONE) {
      turns.add(owner);
    } else if (line.waiting.isEmpty() && line.running == 0) {
      lines.remove(owner);
    }
  }

  /** Takes no more work. What has been taken is still done. */
  @Override
  public synchronized void close() {
    threads.shutdown();
  }

  void awaitEnd() throws InterruptedException {
    threads.awaitTermination(1, TimeUnit.MINUTES);
  }
}
