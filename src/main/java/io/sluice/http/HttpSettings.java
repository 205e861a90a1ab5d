package io.sluice.http;

import io.sluice.http.auth.AuthSettings;
import io.sluice.model.Location;
import org.jspecify.annotations.Nullable;

/**
 * How the APIs are served.
 *
 * @param defaultLocation for a request that names none
 * @param allowUnauthenticated without {@code auth}, permits an address other than loopback, and any
 *     {@code Host} header
 */
public record HttpSettings(
    ListenAddress listen,
    Location defaultLocation,
    boolean allowUnauthenticated,
    @Nullable AuthSettings auth,
    @Nullable TlsSettings tls,
    HttpLimits limits) {

  boolean allowsAnyHost() {
    return auth != null || allowUnauthenticated;
  }
}
