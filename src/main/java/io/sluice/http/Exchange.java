package io.sluice.http;

import io.netty.handler.codec.http.HttpMessageDecoderResult;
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
import io.sluice.service.Workers;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One request, from its first line until its answer is known. Confined to the event loop. */
final class Exchange {
  static final int LONGEST_REQUEST_LINE = 8 * 1024;
  static final int LARGEST_HEADERS = 32 * 1024;

  private static final CharSequence METHOD_OVERRIDE =
      HttpHeaders.createOptimized("x-http-method-override");

  private final Site site;
  private final Context loop;
  private final Connection connection;
  private final HttpServerRequest http;
  private final Responder responder;
  private final int headBytes;

  Exchange(Site site, Context loop, Connection connection, HttpServerRequest http) {
    this.site = site;
    this.loop = loop;
    this.connection = connection;
    this.http = http;
    responder = new Responder(loop, connection, http, site.telemetry());
    headBytes =
        http.decoderResult() instanceof HttpMessageDecoderResult head
            ? head.totalSize() + 2 * http.headers().size()
            : 0;
    connection.headRead(headBytes, () -> responder.fail(ApiError.slowBody(site.clientTimeout())));
  }

  void serve() {
    try {
      connection.requireWithinLimit();
      Future<Principal> caller = site.gate().identify(http);
      if (caller.isComplete()) {
        route(caller);
      } else {
        http.pause();
        caller.onComplete(known -> {
          route(known);
          http.resume();
        });
      }
    } catch (RuntimeException e) {
      responder.fail(e);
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
    responder.send(error.reply());
    http.connection().close();
  }

  private void route(AsyncResult<Principal> identified) {
    if (responder.isOver()) {
      return;
    }
    try {
      RequestPath path = RequestPath.parse(Objects.requireNonNullElse(http.path(), ""));
      Routes routes = site.destination().routes();
      if (identified.failed() && !routes.isPublic(method(), path)) {
        responder.fail(identified.cause());
        return;
      }
      Principal caller = identified.otherwise(Principal.ANONYMOUS).result();
      Route route = routes.find(method(), path);
      Allowance allowance =
          new Allowance(site.supply(), caller, route.path().find("project", path), headBytes);
      responder.routed(route, allowance);
      Query query = Query.parse(http.query());
      new RequestBody(
              http,
              loop,
              connection,
              allowance,
              site.parsers(),
              route.isPublic() ? RequestBody.LARGEST_WITHOUT_TOKEN : RequestBody.LARGEST)
          .read()
          .onComplete(
              body ->
                  call(
                      route,
                      new Request(caller, route.path(), path, query, http.headers(), body.fields()),
                      body.sent(),
                      allowance),
              responder::fail);
    } catch (RuntimeException e) {
      responder.fail(e);
    }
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

  private void call(Route route, Request request, Buffer sent, Allowance allowance) {
    try {
      Forwarder forwarder = route.needsLeader() ? site.destination().forwarder() : null;
      if (route.waits().test(request)) {
        allowance.requirePoll(forwarder != null);
      }
      if (forwarder != null) {
        forwarder.forward(http, sent, allowance).onComplete(this::respond);
        return;
      }
      Answer<?> answer = route.endpoint().apply(request);
      if (answer.kind().isPoll()) {
        http.headers().clear();
        // A large query stays in memory until it is planned, so its claim must outlast its client.
        if (!answer.kind().isLarge() || !allowance.holdsMemory()) {
          cancelIfClientLeaves(answer.result());
        }
      }
      follow(answer);
    } catch (RuntimeException e) {
      responder.fail(e);
    }
  }

  private void cancelIfClientLeaves(CompletableFuture<?> result) {
    if (http.response().closed()) {
      result.cancel(false);
    } else {
      http.response().closeHandler(closed -> result.cancel(false));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled in the callback.
  private <T> void follow(Answer<T> answer) {
    answer
        .result()
        .whenComplete((value, failure) -> {
          Supplier<Reply> render = () -> answer.render().apply(value);
          if (failure != null) {
            loop.runOnContext(onLoop -> responder.fail(failure));
          } else if (!answer.kind().isLarge()) {
            loop.runOnContext(onLoop -> respond(attempt(render)));
          } else if (Workers.isWorking()) {
            // Who has read something large writes it too, so nothing piles up between the two.
            Future<Reply> reply = attempt(render);
            loop.runOnContext(onLoop -> respond(reply));
          } else {
            loop.executeBlocking(render::get, false).onComplete(this::respond);
          }
        });
  }

  private static Future<Reply> attempt(Supplier<Reply> render) {
    try {
      return Future.succeededFuture(render.get());
    } catch (RuntimeException | OutOfMemoryError e) {
      return Future.failedFuture(e);
    }
  }

  private void respond(AsyncResult<Reply> reply) {
    if (reply.succeeded()) {
      responder.send(reply.result());
    } else {
      responder.fail(reply.cause());
    }
  }
}
