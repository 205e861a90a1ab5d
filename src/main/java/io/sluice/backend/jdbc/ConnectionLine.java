package io.sluice.backend.jdbc;

import io.sluice.backend.Cancellation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Lets so many running jobs use a connection at once, and the others follow in order. */
final class ConnectionLine {
  // Guarded by this.
  private final Deque<CompletableFuture<Void>> waiting = new ArrayDeque<>();
  private int free;

  ConnectionLine(int connections) {
    free = connections;
  }

  /** Does the work in its turn, unless the job is cancelled before that. */
  void inTurn(Cancellation cancellation, Runnable work) {
    CompletableFuture<Void> turn = join();
    try {
      cancellation.during(() -> turn.complete(null), turn::join);
      cancellation.check();
      work.run();
    } finally {
      leave(turn);
    }
  }

  private synchronized CompletableFuture<Void> join() {
    if (free > 0) {
      free--;
      return CompletableFuture.completedFuture(null);
    }
    CompletableFuture<Void> turn = new CompletableFuture<>();
    waiting.add(turn);
    return turn;
  }

  @SuppressWarnings("UndefinedEquals") // A CompletableFuture equals only itself.
  private synchronized void leave(CompletableFuture<Void> turn) {
    if (waiting.remove(turn)) {
      return;
    }
    CompletableFuture<Void> next = waiting.poll();
    if (next == null) {
      free++;
    } else {
      next.complete(null);
    }
  }
}
