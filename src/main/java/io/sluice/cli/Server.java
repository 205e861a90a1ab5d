package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.Results;
import io.sluice.cli.config.Configuration;
import io.sluice.http.ApiServer;
import io.sluice.http.HttpSettings;
import io.sluice.http.ListenAddress;
import io.sluice.model.Refusal;
import io.sluice.service.AdmissionService;
import io.sluice.service.SteadyClock;
import io.sluice.service.TimeSource;
import io.sluice.stats.Snapshot;
import io.sluice.store.Election;
import io.sluice.store.Feed;
import io.sluice.store.PostgresSettings;
import io.sluice.store.Store;
import io.sluice.store.StoreException;
import io.sluice.telemetry.Telemetry;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service in this process, from its start to a signal. Closing it undoes what was started. */
final class Server implements AutoCloseable {
  private final ServerOptions options;
  private final PrintWriter out;
  private final long startedAt = System.currentTimeMillis();
  private final Lifetime lifetime;
  private final Owned owned = new Owned();
  private boolean temporary;
  private @Nullable Candidate candidate;
  private volatile @Nullable Services services;
  private volatile @Nullable CompletableFuture<Snapshot> lastSnapshot;

  Server(ServerOptions options, Logging.Verbosity usualVerbosity, PrintWriter out) {
    this.options = options;
    this.out = out;
    lifetime = new Lifetime(options.verbosityOr(usualVerbosity));
  }

  /** A data folder that goes when this server closes. */
  Path temporaryFolder() {
    temporary = true;
    return owned.add(TemporaryFolder.create(), TemporaryFolder::close).path();
  }

  /**
   * Returns where it now serves.
   *
   * @param advertised where other instances reach this one, if not where it listens
   */
  URI start(
      Configuration configuration,
      Path data,
      boolean allowUnauthenticated,
      @Nullable ListenAddress advertised) {
    HttpSettings http =
        configuration.http(options.listenOr(configuration.listen()), allowUnauthenticated);
    // Before the folder is made, so that a start that is going to fail changes nothing.
    InetSocketAddress bound = ApiServer.requireUsable(http);
    Telemetry telemetry =
        owned.add(
            Telemetry.start(this::snapshot, Version.number(), System.getenv()), Telemetry::close);
    // Either way the folder's lock is taken before anything else there is touched.
    PostgresSettings postgres = configuration.postgres();
    ApiServer api;
    if (postgres == null) {
      Store store = owned.add(Store.open(configuration.storeIn(data)), Store::close);
      api = listen(http, lasting(configuration, data, telemetry, store::feed));
      admission().lead(store);
    } else {
      Election election =
          owned.add(new Election(configuration.storeIn(data), postgres), Election::close);
      Services.Lasting lasting = lasting(configuration, data, telemetry, election::feed);
      api = listen(http, lasting);
      try {
        ListenAddress address =
            advertised == null ? ownAddress(bound, api.url().getPort(), election) : advertised;
        candidate = new Candidate(election, api, address, admission(), () -> renew(lasting, api));
        candidate.campaign();
      } catch (StoreException e) {
        throw e.refusingToOpen(postgres.toString());
      }
    }
    out.printf(
        Locale.ROOT,
        "Data is in %s%s%s. There is room for %,d unfinished jobs.%nSluice %s is listening on %s%n",
        data.toAbsolutePath().normalize(),
        temporary ? " until Sluice stops" : "",
        postgres == null ? "" : ", and the store is " + postgres,
        Services.roomForJobs(),
        Version.number(),
        api.url());
    out.flush();
    return api.url();
  }

  private Services.Lasting lasting(
      Configuration configuration, Path data, Telemetry telemetry, Supplier<Feed> feeds) {
    SteadyClock clock = new SteadyClock(TimeSource.SYSTEM);
    Results.Limits kept =
        Results.Limits.DEFAULT.forJobsKept(configuration.storeIn(data).retention());
    Results results = owned.add(Results.open(data, clock, kept), Results::close);
    return new Services.Lasting(configuration, data, clock, results, telemetry, feeds);
  }

  /** Listening first lets probes through a long recovery, and holders renew the moment it ends. */
  private ApiServer listen(HttpSettings http, Services.Lasting lasting) {
    Services first = new Services(lasting);
    services = first;
    owned.add(this, server -> requireNonNull(services).close());
    ApiServer api =
        owned.add(
            ApiServer.start(http, first.admission, first.queries, lasting.telemetry()),
            ApiServer::close);
    // The service closes first, so that open polls are answered while there is a server to do it.
    owned.add(this, server -> admission().close());
    return api;
  }

  private static ListenAddress ownAddress(InetSocketAddress bound, int port, Election election) {
    return ListenAddress.of(
        bound.getAddress().isAnyLocalAddress() ? election.localAddress() : bound.getAddress(),
        port);
  }

  private AdmissionService renew(Services.Lasting lasting, ApiServer api) {
    requireNonNull(services).close();
    Services next = new Services(lasting);
    services = next;
    api.serve(next.admission, next.queries);
    return next.admission;
  }

  /** Stops the service at a signal. Refuses if it has failed, be it in the very last commit. */
  void awaitStop() {
    try {
      if (candidate == null) {
        lifetime.awaitSignalOr(admission().stopped());
      } else {
        while (!lifetime.signalledWithin(Candidate.PACE)) {
          candidate.step();
        }
      }
      lastSnapshot = snapshot();
      lastSnapshot.exceptionally(failed -> null).join();
      admission().close();
      admission().stopped().getNow(null);
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          "Stopped, rather than acknowledge what might be lost: "
              + Objects.requireNonNullElse(cause.getMessage(), cause));
    }
  }

  private AdmissionService admission() {
    return requireNonNull(services).admission;
  }

  /** Telemetry closes after the service, and then exports the metrics as they last stood. */
  private CompletableFuture<Snapshot> snapshot() {
    CompletableFuture<Snapshot> last = lastSnapshot;
    if (last != null) {
      return last;
    }
    Services now = services;
    return now != null && now.admission.isReady()
        ? now.admission.snapshot().thenApply(snapshot -> snapshot.ofProcessStartedAt(startedAt))
        : CompletableFuture.completedFuture(
            Snapshot.ofStandby(System.currentTimeMillis(), startedAt));
  }

  @Override
  public void close() {
    owned.close();
  }
}
