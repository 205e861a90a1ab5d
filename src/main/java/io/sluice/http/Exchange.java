package io.sluice.http;

import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.sluice.http.wire.Answer;
import io.sluice.http.wire.ApiError;
import io.sluice.http.wire.Query;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.RequestPath;
import io.sluice.http.wire.Route;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import io.sluice.telemetry.Telemetry;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request, from its first line to its answer. Confined to the event loop. */
final class Exchange {
  static final int LONGEST_REQUEST_LINE = 8 * 1024;
  static final int LARGEST_HEADERS = 32 * 1024;

  private static final System.Logger LOG = System.getLogger(Exchange.class.getName());
  private static final CharSequence METHOD_OVERRIDE =
      HttpHeaders.createOptimized("x-http-method-override");
  private static final String NO_ROUTE = "unmatched";
  private static final int CLIENT_LEFT = 499;
  private static final long DRAIN_MS = 5_000;

  private final Context loop;
  private final HttpServerRequest http;
  private final Telemetry telemetry;
  private final long startedAt = System.nanoTime();
  private @Nullable Route route;

  Exchange(Vertx vertx, HttpServerRequest http, Telemetry telemetry) {
    this.loop = vertx.getOrCreateContext();
    this.http = http;
    this.telemetry = telemetry;
  }

  void serve(Gate gate, Routes routes) {
    try {
      Future<Principal> caller = gate.identify(http);
      if (caller.isComplete()) {
        route(caller, routes);
      } else {
        http.pause();
        caller.onComplete(
            known -> {
              route(known, routes);
              http.resume();
            });
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void route(AsyncResult<Principal> identified, Routes routes) {
    try {
      RequestPath path = RequestPath.parse(Objects.requireNonNullElse(http.path(), ""));
      if (identified.failed() && !routes.isPublic(method(), path)) {
        fail(identified.cause());
        return;
      }
      Principal caller = identified.otherwise(Principal.ANONYMOUS).result();
      Route found = routes.find(method(), path);
      route = found;
      Query query = Query.parse(http.query());
      RequestBody.read(
          http,
          loop,
          body -> call(found, new Request(caller, found.path(), path, query, http.headers(), body)),
          this::fail);
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  /** Answers what could not be read as HTTP at all. */
  void refuseUnreadable() {
    Throwable cause = http.decoderResult().cause();
    ApiError error;
    if (cause instanceof TooLongHttpLineException) {
      error = ApiError.tooLarge(414, "The request line", LONGEST_REQUEST_LINE);
    } else if (cause instanceof TooLongHttpHeaderException) {
      error = ApiError.tooLarge(431, "The header section", LARGEST_HEADERS);
    } else {
      error = ApiError.malformed(cause);
    }
    send(error.reply());
    http.connection().close();
  }

  private HttpMethod method() {
    HttpMethod sent = http.method();
    // Google's Java transport cannot send PATCH, so it names the method in a header.
    String override = sent.equals(HttpMethod.POST) ? http.getHeader(METHOD_OVERRIDE) : null;
    if (override != null) {
      return Stream.of(HttpMethod.GET, HttpMethod.POST, HttpMethod.PATCH, HttpMethod.DELETE)
          .filter(method -> method.name().equalsIgnoreCase(override))
          .findFirst()
          .orElseThrow(
              () -> Refusal.invalid("Invalid X-HTTP-Method-Override " + Refusal.quote(override)));
    }
    return sent.equals(HttpMethod.HEAD) ? HttpMethod.GET : sent;
  }

  private void call(Route found, Request request) {
    try {
      follow(found.endpoint().apply(request));
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled in the callback.
  private <T> void follow(Answer<T> answer) {
    CompletableFuture<T> result = answer.result();
    if (answer.kind().isPoll()) {
      if (http.response().closed()) {
        result.cancel(false);
      } else {
        http.response().closeHandler(closed -> result.cancel(false));
      }
    }
    result.whenComplete(
        (value, failure) ->
            loop.runOnContext(
                onLoop -> {
                  if (http.response().closed()) {
                    count(CLIENT_LEFT);
                  } else if (failure != null) {
                    fail(failure);
                  } else {
                    render(answer, value);
                  }
                }));
  }

  private <T> void render(Answer<T> answer, T value) {
    if (answer.kind().isLarge()) {
      loop.executeBlocking(() -> answer.render().apply(value), false)
          .onComplete(this::send, this::fail);
      return;
    }
    try {
      send(answer.render().apply(value));
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void fail(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      fail(failure.getCause());
      return;
    }
    send(errorFor(failure).reply());
    if (!http.isEnded()) {
      dropUnlessEndedSoon();
    }
  }

  private ApiError errorFor(Throwable failure) {
    if (failure instanceof ApiError error) {
      return error;
    }
    if (failure instanceof Refusal refusal) {
      return ApiError.of(refusal);
    }
    LOG.log(System.Logger.Level.ERROR, "Failed to answer " + routeName(), failure);
    return ApiError.internal();
  }

  // Closing at once, with the client still sending, would reset the connection and lose the answer.
  private void dropUnlessEndedSoon() {
    long timer = loop.owner().setTimer(DRAIN_MS, late -> http.connection().close());
    http.handler(discarded -> {}).endHandler(ended -> loop.owner().cancelTimer(timer));
  }

  private void send(Reply reply) {
    HttpServerResponse response = http.response();
    if (response.closed()) {
      count(CLIENT_LEFT);
      return;
    }
    count(reply.status());
    response.setStatusCode(reply.status()).putHeader(HttpHeaders.CONTENT_TYPE, reply.contentType());
    reply.headers().forEach(response::putHeader);
    response.end(reply.body());
  }

  private void count(int status) {
    String method = (route == null ? http.method() : route.method()).name();
    telemetry.requestServed(method, routeName(), status, System.nanoTime() - startedAt);
  }

  // Never the path itself, or a client could add series to the metrics without end.
  private String routeName() {
    return route == null ? NO_ROUTE : route.path().toString();
  }
}
