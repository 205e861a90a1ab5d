package io.sluice.http.auth;

import io.sluice.access.TokenHash;
import io.sluice.http.wire.ApiError;
import io.sluice.model.Principal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns an {@code Authorization} header into a principal. Confined to the event loop. */
public final class Authenticator {
  private static final String BEARER = "Bearer ";

  private final Map<TokenHash, Principal> tokens;
  private final @Nullable Oidc oidc;

  public Authenticator(Vertx vertx, AuthSettings settings, InstantSource clock) {
    tokens = settings.tokens();
    oidc = settings.oidc() == null ? null : new Oidc(vertx, settings.oidc(), clock);
  }

  /** Already complete, unless the token is an issuer's and has not been seen before. */
  public Future<Principal> identify(@Nullable String authorization) {
    if (authorization == null
        || !authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      return Future.failedFuture(ApiError.noToken());
    }
    String token = authorization.substring(BEARER.length()).strip();
    TokenHash hash = TokenHash.of(token);
    Principal known = tokens.get(hash);
    if (known != null) {
      return Future.succeededFuture(known);
    }
    return oidc != null && token.contains(".")
        ? oidc.identify(token, hash)
        : Future.failedFuture(ApiError.badToken("it is not one of this service's tokens"));
  }
}
