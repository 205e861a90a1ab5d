package io.sluice.http.auth;

import io.sluice.model.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;

/**
 * Keeps up with an issuer's keys. They are fetched at the start, when they have grown old, and when
 * a token names a new one; made-up tokens cannot turn that into a flood. While the issuer is away,
 * its last keys stay in use.
 */
final class IssuerKeys {
  private static final Duration OLD = Duration.ofMinutes(5);
  private static final Duration BETWEEN_REFETCHES = Duration.ofSeconds(5);
  private static final long LONGEST_WAIT_SECONDS = 10;
  private static final System.Logger LOG = System.getLogger(IssuerKeys.class.getName());

  private final Issuer issuer;
  private final InstantSource clock;
  private final WorkerExecutor fetcher;
  private volatile KeySet keys = KeySet.NONE;
  private Future<?> fetching = Future.succeededFuture();
  private Instant lastFetch = Instant.EPOCH;
  private Instant lastRefetch = Instant.EPOCH;

  IssuerKeys(Vertx vertx, Issuer issuer, InstantSource clock) {
    this.issuer = issuer;
    this.clock = clock;
    fetcher = vertx.createSharedWorkerExecutor("sluice-issuer", 1);
    fetch();
  }

  /** Never waits: old keys serve until their successors have come. */
  KeySet current() {
    if (hasPassed(OLD, lastFetch)) {
      fetch();
    }
    return keys;
  }

  /** The keys after one more fetch, if one is under way or may be made. */
  Future<KeySet> refetched() {
    if (fetching.isComplete() && hasPassed(BETWEEN_REFETCHES, lastRefetch)) {
      lastRefetch = clock.instant();
      fetch();
    }
    return fetching
        .timeout(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)
        .transform(ended ->
            keys.equals(KeySet.NONE)
                ? Future.failedFuture(
                    new Refusal(
                        Refusal.Kind.UNAVAILABLE,
                        "The token cannot be checked, because its issuer's keys cannot be"
                            + " fetched: see the service's log."))
                : Future.succeededFuture(keys));
  }

  // Either way, so that a clock that is set back delays nothing.
  private boolean hasPassed(Duration time, Instant since) {
    return Duration.between(since, clock.instant()).abs().compareTo(time) >= 0;
  }

  private void fetch() {
    if (fetching.isComplete()) {
      lastFetch = clock.instant();
      fetching =
          fetcher
              .executeBlocking(() -> keys = issuer.fetchKeys(), false)
              .onFailure(cause ->
                  LOG.log(
                      System.Logger.Level.WARNING,
                      "Cannot fetch the keys of " + issuer.settings().issuer(),
                      cause));
    }
  }
}
