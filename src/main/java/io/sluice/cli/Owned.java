package io.sluice.cli;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Things to close, the latest first, even if closing one of them fails. */
final class Owned implements AutoCloseable {
  private final Deque<Runnable> latestFirst = new ArrayDeque<>();

  <T> T add(T resource, Consumer<T> close) {
    latestFirst.push(() -> close.accept(resource));
    return resource;
  }

  @Override
  public void close() {
    if (!latestFirst.isEmpty()) {
      try {
        latestFirst.pop().run();
      } finally {
        close();
      }
    }
  }
}
