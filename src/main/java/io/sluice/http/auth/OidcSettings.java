package io.sluice.http.auth;

import io.netty.util.NetUtil;
import io.sluice.model.Refusal;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * The OpenID Connect issuer whose tokens are accepted.
 *
 * @param issuer exactly as its tokens give it
 * @param trust for an issuer with a private certificate authority; null for the JDK's authorities
 */
public record OidcSettings(URI issuer, String audience, @Nullable SSLSocketFactory trust) {
  /** Whoever could alter what comes from such a URL could sign in as anyone. */
  public static URI parseSafeUrl(String text) {
    try {
      URI url = new URI(text);
      String host = url.getHost();
      if (host != null
          && url.getUserInfo() == null
          && ("https".equals(url.getScheme())
              || ("http".equals(url.getScheme()) && isLoopback(host)))) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw unsafe();
    }
    throw unsafe();
  }

  private static boolean isLoopback(String host) {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    return literal == null ? host.equalsIgnoreCase("localhost") : literal.isLoopbackAddress();
  }

  private static Refusal unsafe() {
    return Refusal.invalid(
        "The URL must start with https://, or http:// for loopback, and hold no password.");
  }
}
