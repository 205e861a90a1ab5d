package io.sluice.service;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Work on its way to the writer's thread. Once closed, it fails whatever it holds or is given. */
final class Inbox {
  private static final int MOST_REQUESTS = 100_000;

  /** Work that answers {@code reply}, now or later. If it throws a refusal, that is the answer. */
  record Task(CompletableFuture<?> reply, Runnable work) {}

  private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
  private volatile boolean closed;

  /** Takes a client's request, unless too many are waiting. */
  <T> CompletableFuture<T> request(Consumer<CompletableFuture<T>> work) {
    if (tasks.size() >= MOST_REQUESTS) {
      return CompletableFuture.failedFuture(Refusals.overloaded());
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    add(new Task(reply, () -> work.accept(reply)));
    return reply;
  }

  /** Takes the service's own follow-up work, which is never turned away for load. */
  void post(Runnable work) {
    add(new Task(new CompletableFuture<>(), work));
  }

  @Nullable Task poll(long timeoutMs) throws InterruptedException {
    return tasks.poll(timeoutMs, TimeUnit.MILLISECONDS);
  }

  void close() {
    closed = true;
    for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
      task.reply.completeExceptionally(Refusals.stopping());
    }
  }

  private void add(Task task) {
    tasks.add(task);
    if (closed) {
      close();
    }
  }
}
