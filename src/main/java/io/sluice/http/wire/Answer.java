package io.sluice.http.wire;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * What an endpoint has asked for, and how to write it once it comes. The two stay apart so that the
 * writing never happens on the service's own thread, where the result completes.
 */
public record Answer<T>(CompletableFuture<T> result, Function<T, Reply> render, Kind kind) {
  /** What the server must do beyond waiting for the result. */
  public enum Kind {
    PLAIN,
    /** The result is cancelled if the client leaves. */
    POLL,
    /** The reply has no small bound, so it is written away from the event loop. */
    LARGE,
    LARGE_POLL;

    public boolean isPoll() {
      return this == POLL || this == LARGE_POLL;
    }

    public boolean isLarge() {
      return this == LARGE || this == LARGE_POLL;
    }
  }

  public static <T> Answer<T> of(CompletableFuture<T> result, Function<T, Reply> render) {
    return new Answer<>(result, render, Kind.PLAIN);
  }

  public static <T> Answer<T> poll(CompletableFuture<T> result, Function<T, Reply> render) {
    return new Answer<>(result, render, Kind.POLL);
  }

  public static <T> Answer<T> large(CompletableFuture<T> result, Function<T, Reply> render) {
    return new Answer<>(result, render, Kind.LARGE);
  }

  public static <T> Answer<T> largePoll(CompletableFuture<T> result, Function<T, Reply> render) {
    return new Answer<>(result, render, Kind.LARGE_POLL);
  }

  public static Answer<Reply> now(Reply reply) {
    return of(CompletableFuture.completedFuture(reply), Function.identity());
  }
}
