package io.sluice.http;

import io.sluice.http.wire.Reply;
import io.sluice.model.Leader;
import io.sluice.model.Refusal;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.PemTrustOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A standby's way to one leader. It passes each request on as it came, token included, so the
 * leader makes every decision. It never repeats one, since the first may have taken effect.
 */
final class Forwarder {
  private static final String MARK = "Sluice-Forwarded";
  private static final int CONNECT_MS = 2_000;
  private static final int KEEP_IDLE_SECONDS = 20;

  /** About one connection, or set anew for each message. */
  private static final List<String> NOT_PASSED_ON =
      List.of(
          "connection",
          "keep-alive",
          "te",
          "trailer",
          "transfer-encoding",
          "upgrade",
          "expect",
          "content-length",
          "content-type");

  final Leader leader;
  private final HttpClientAgent client;

  Forwarder(Vertx vertx, Leader leader, HttpLimits limits) {
    this.leader = leader;
    ListenAddress address = ListenAddress.parse(leader.address());
    HttpClientOptions options =
        new HttpClientOptions()
            .setDefaultHost(address.host())
            .setDefaultPort(address.port())
            .setConnectTimeout(CONNECT_MS)
            .setKeepAliveTimeout(KEEP_IDLE_SECONDS);
    if (leader.certificate() != null) {
      // The certificate names the service, not the instance, so it is trusted as itself.
      options
          .setSsl(true)
          .setVerifyHost(false)
          .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(leader.certificate())));
    }
    client =
        vertx
            .httpClientBuilder()
            .with(options)
            .with(new PoolOptions().setHttp1MaxSize(limits.connections()))
            // Whoever was waiting on a connection that breaks is told why.
            .withConnectHandler(connection -> connection.exceptionHandler(broken -> {}))
            .build();
  }

  /** Call on the event loop. If the caller leaves, so does the request to the leader. */
  Future<Reply> forward(HttpServerRequest http, Buffer body, Allowance allowance) {
    if (http.headers().contains(MARK)) {
      return Future.failedFuture(
          unavailable("A standby passed the request on to an instance that is not the leader"));
    }
    HttpMethod method = http.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : http.method();
    return client
        .request(method, http.uri())
        .compose(
            request -> send(request, http, body).compose(response -> read(response, allowance)))
        .recover(failure ->
            Future.failedFuture(
                failure instanceof Refusal
                    ? failure
                    : unavailable(
                        "The leader at %s did not answer (%s)"
                            .formatted(leader.address(), failure.getMessage()))));
  }

  private static Future<HttpClientResponse> send(
      HttpClientRequest request, HttpServerRequest http, Buffer body) {
    // A failure reaches the response too, and is reported from there.
    request.exceptionHandler(failure -> {});
    if (http.response().closed()) {
      request.reset();
      return Future.failedFuture("the client has left");
    }
    http.response().closeHandler(left -> request.reset());
    request.headers().setAll(endToEnd(http.headers())).set(MARK, "1");
    return request.send(body);
  }

  private static Future<Reply> read(HttpClientResponse response, Allowance allowance) {
    String type = Objects.requireNonNullElse(response.getHeader(HttpHeaders.CONTENT_TYPE), "");
    String length = Objects.requireNonNullElse(response.getHeader(HttpHeaders.CONTENT_LENGTH), "0");
    try {
      allowance.requireForAnswer(Long.parseLong(length));
    } catch (Refusal noRoom) {
      response.exceptionHandler(ourOwnReset -> {}).request().reset();
      throw noRoom;
    }
    Map<String, String> headers = new HashMap<>();
    endToEnd(response.headers()).forEach(headers::put);
    return response.body().map(body -> new Reply(response.statusCode(), type, headers, body));
  }

  private static MultiMap endToEnd(MultiMap headers) {
    MultiMap kept = MultiMap.caseInsensitiveMultiMap().setAll(headers);
    NOT_PASSED_ON.forEach(kept::remove);
    return kept;
  }

  private static Refusal unavailable(String why) {
    return new Refusal(Refusal.Kind.UNAVAILABLE, why + ". Try again shortly.");
  }

  /** Fails the requests under way, which a frozen leader would never answer. */
  void close() {
    client.close();
  }
}
