package io.sluice.http;

import io.sluice.model.Principal;
import io.sluice.model.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;

/**
 * Decides who is calling. With no authentication, everyone is the same principal, so all that can
 * be done is to keep web pages out: a page on another site gives itself away by its {@code Origin},
 * or by its {@code Host} if it has pointed its own name at this machine.
 */
final class Gate {
  private final HttpSettings settings;

  Gate(HttpSettings settings) {
    this.settings = settings;
  }

  /** The caller, unless the request is refused. */
  Principal admit(HttpServerRequest http) {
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
    return Principal.ANONYMOUS;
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
