package io.sluice.http;

import io.sluice.http.wire.ApiError;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Route;
import io.sluice.model.Refusal;
import io.sluice.telemetry.Telemetry;
import io.vertx.core.Context;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Sends a request's one answer, counts it, and gives back what the request held. */
final class Responder {
  private static final System.Logger LOG = System.getLogger(Responder.class.getName());
  private static final String NO_ROUTE = "unmatched";
  private static final int CLIENT_LEFT = 499;
  private static final long DRAIN_MS = 5_000;

  private final Context loop;
  private final Connection connection;
  private final HttpServerRequest http;
  private final Telemetry telemetry;
  private final long startedAt = System.nanoTime();
  private @Nullable Route route;
  private @Nullable Allowance allowance;

  Responder(Context loop, Connection connection, HttpServerRequest http, Telemetry telemetry) {
    this.loop = loop;
    this.connection = connection;
    this.http = http;
    this.telemetry = telemetry;
  }

  void routed(Route to, Allowance holding) {
    route = to;
    allowance = holding;
  }

  boolean isOver() {
    return http.response().ended() || http.response().closed();
  }

  void fail(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      fail(failure.getCause());
    } else if (failure instanceof CancellationException && isOver()) {
      end(CLIENT_LEFT);
    } else {
      send(errorFor(failure).reply());
      if (!http.isEnded()) {
        dropUnlessEndedSoon();
      }
    }
  }

  void send(Reply reply) {
    HttpServerResponse response = http.response();
    if (isOver()) {
      end(CLIENT_LEFT);
      return;
    }
    int size = reply.body().length();
    try {
      if (allowance != null) {
        allowance.requireForAnswer(size);
      }
    } catch (Refusal noRoom) {
      fail(noRoom);
      return;
    }
    count(reply.status());
    response.setStatusCode(reply.status()).putHeader(HttpHeaders.CONTENT_TYPE, reply.contentType());
    reply.headers().forEach(response::putHeader);
    if (connection.isSurplus()) {
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    connection.sending(size);
    response
        .end(reply.body())
        .onComplete(written -> {
          connection.sent(size);
          release();
        });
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
    long timer = loop.owner().setTimer(DRAIN_MS, late -> connection.drop());
    http.handler(discarded -> connection.consumed(discarded.length()))
        .endHandler(ended -> loop.owner().cancelTimer(timer));
  }

  private void end(int status) {
    if (!http.response().ended()) {
      count(status);
    }
    release();
  }

  private void release() {
    if (allowance != null) {
      allowance.release();
    }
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
