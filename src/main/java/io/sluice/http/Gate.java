package io.sluice.http;

import io.sluice.http.auth.Authenticator;
import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Decides who is calling. A browser never adds a bearer token by itself, so with authentication the
 * token is all that counts. With none, everyone is the same principal, so all that can be done is
 * to keep web pages out: a page on another site gives itself away by its {@code Origin}, or by its
 * {@code Host} if it has pointed its own name at this machine.
 */
final class Gate {
  private final HttpSettings settings;

  private final @Nullable Authenticator authenticator;

  Gate(Vertx vertx, HttpSettings settings) {
    authenticator =
        settings.auth() == null
            ? null
            : new Authenticator(vertx, settings.auth(), InstantSource.system());
    this.settings = settings;
  }

  /**
   * Fails for want of a good token, and throws for a request that not even a public route takes.
   */
  Future<Principal> identify(HttpServerRequest http) {
    if (authenticator != null) {
      return authenticator.identify(http.getHeader(HttpHeaders.AUTHORIZATION));
    }
    requireNoWebPage(http);
    return Future.succeededFuture(Principal.ANONYMOUS);
  }

  private void requireNoWebPage(HttpServerRequest http) {
    String host = http.getHeader(HttpHeaders.HOST);
    if (host != null && !settings.allowUnauthenticated() && !isThisMachine(withoutPort(host))) {
      throw denied(
          "the Host header %s does not name this machine. Call the service as localhost or"
              + " 127.0.0.1, or start it with --allow-unauthenticated.",
          host);
    }
    String origin = http.getHeader(HttpHeaders.ORIGIN);
    if (origin != null && (host == null || !isSameSite(origin, host))) {
      throw denied("the Origin %s is another site, whose pages may not call this service.", origin);
    }
  }

  private boolean isThisMachine(String name) {
    return name.equalsIgnoreCase(settings.listen().host()) || ListenAddress.isLoopback(name);
  }

  // Any port will do, since a tunnel or a container's port mapping changes it.
  private static String withoutPort(String host) {
    int colon = host.lastIndexOf(':');
    return colon > host.lastIndexOf(']') ? host.substring(0, colon) : host;
  }

  private static boolean isSameSite(String origin, String host) {
    return origin.equalsIgnoreCase("http://" + host) || origin.equalsIgnoreCase("https://" + host);
  }

  private static Refusal denied(String why, String header) {
    return new Refusal(
        Refusal.Kind.ACCESS_DENIED, "Access Denied: " + why.replace("%s", Refusal.quote(header)));
  }
}
