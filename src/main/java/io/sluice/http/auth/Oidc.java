package io.sluice.http.auth;

import io.sluice.access.TokenHash;
import io.sluice.http.wire.ApiError;
import io.sluice.model.Principal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Accepts the tokens of one issuer. A signature costs more than admitting a job, so it is checked
 * once for each token and set of keys, on a thread that does nothing else.
 */
final class Oidc {
  private static final int MOST_REMEMBERED = 10_000;

  private record Verified(Identity identity, KeySet by) {}

  private final OidcSettings settings;
  private final InstantSource clock;
  private final IssuerKeys keys;
  private final WorkerExecutor verifier;
  private final Map<TokenHash, Verified> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

  Oidc(Vertx vertx, OidcSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
    keys = new IssuerKeys(vertx, new Issuer(settings), clock);
    verifier = vertx.createSharedWorkerExecutor("sluice-tokens", 1);
  }

  Future<Principal> identify(String token, TokenHash hash) {
    KeySet current = keys.current();
    Verified seen = leastRecentFirst.get(hash);
    Future<Verified> verified =
        seen != null && seen.by.equals(current)
            ? Future.succeededFuture(seen)
            : verify(token, current)
                .recover(failure ->
                    failure instanceof KeySet.UnknownKey
                        ? keys.refetched().compose(fresh -> verify(token, fresh))
                        : Future.failedFuture(failure))
                .andThen(result -> remember(hash, result.result()));
    return verified.transform(result ->
        result.succeeded()
            ? Future.succeededFuture(result.result().identity.at(clock.instant()))
            : Future.failedFuture(explain(result.cause())));
  }

  private Future<Verified> verify(String token, KeySet with) {
    return verifier.executeBlocking(
        () -> new Verified(Identity.of(with.claimsOf(token), settings), with), false);
  }

  private void remember(TokenHash hash, @Nullable Verified verified) {
    if (verified != null) {
      leastRecentFirst.put(hash, verified);
      if (leastRecentFirst.size() > MOST_REMEMBERED) {
        leastRecentFirst.remove(leastRecentFirst.keySet().iterator().next());
      }
    }
  }

  private static Throwable explain(Throwable failure) {
    return failure instanceof KeySet.UnknownKey
        ? ApiError.badToken("it is not signed with one of the issuer's keys")
        : failure;
  }
}
