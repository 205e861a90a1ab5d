package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.backend.Backend;
import io.sluice.backend.Results;
import io.sluice.cli.config.Configuration;
import io.sluice.client.Signal;
import io.sluice.http.ApiServer;
import io.sluice.http.HttpSettings;
import io.sluice.model.Refusal;
import io.sluice.query.Backends;
import io.sluice.query.Queries;
import io.sluice.query.QueryService;
import io.sluice.query.QuerySettings;
import io.sluice.service.AdmissionService;
import io.sluice.service.ServiceSettings;
import io.sluice.service.TimeSource;
import io.sluice.stats.Snapshot;
import io.sluice.store.Store;
import io.sluice.telemetry.Telemetry;
import io.sluice.views.ViewSettings;
import io.sluice.views.Views;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The service in this process, from its start to a signal. Closing it undoes what was started. */
final class Server implements AutoCloseable {
  private final ServerOptions options;
  private final PrintWriter out;
  private final CompletableFuture<Signal> signalled = new CompletableFuture<>();
  private final Deque<Runnable> undoLatestFirst = new ArrayDeque<>();
  private boolean temporary;
  private volatile @Nullable AdmissionService service;
  private volatile @Nullable CompletableFuture<Snapshot> lastSnapshot;

  Server(ServerOptions options, Logging.Verbosity usualVerbosity, PrintWriter out) {
    this.options = options;
    this.out = out;
    Logging.start(options.verbosityOr(usualVerbosity));
    Signal.trapAll(signalled::complete);
    Thread.setDefaultUncaughtExceptionHandler(Server::threadDied);
  }

  /** Out of memory, a process may be too broken to stop by itself, and then nothing restarts it. */
  private static void threadDied(Thread thread, Throwable cause) {
    try {
      System.getLogger(Server.class.getName())
          .log(System.Logger.Level.ERROR, "Thread " + thread.getName() + " died", cause);
    } finally {
      if (cause instanceof OutOfMemoryError) {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  /** A data folder that goes when this server closes. */
  Path temporaryFolder() {
    temporary = true;
    return own(TemporaryFolder.create(), TemporaryFolder::close).path();
  }

  /** Returns where it now serves. */
  URI start(Configuration configuration, Path data, boolean allowUnauthenticated) {
    HttpSettings http =
        configuration.http(options.listenOr(configuration.listen()), allowUnauthenticated);
    // Before the folder is made, so that a start that is going to fail changes nothing.
    ApiServer.requireUsable(http);
    int room = ServiceSettings.jobsThatFit(Runtime.getRuntime().maxMemory());
    AdmissionService admission =
        new AdmissionService(
            new ServiceSettings(
                configuration.engine(),
                configuration.stats(),
                configuration.declarations(),
                room,
                configuration.security().access()),
            TimeSource.SYSTEM);
    service = admission;
    Telemetry telemetry =
        own(Telemetry.start(this::snapshot, Version.number(), System.getenv()), Telemetry::close);
    admission.onCommit(telemetry::committed);

    // The store's lock guards the whole folder, so it is taken before anything else there is
    // touched.
    Store store = own(Store.open(configuration.storeIn(data)), Store::close);
    Queries queries = startQueries(configuration, data, admission, store);
    // Listening first lets probes through during a long recovery, and holders renew the moment it
    // ends.
    ApiServer api = own(ApiServer.start(http, admission, queries, telemetry), ApiServer::close);
    // The service closes first, so that open polls are answered while there is a server to do it.
    own(admission, AdmissionService::close);
    admission.lead(store);

    out.printf(
        Locale.ROOT,
        "Data is in %s%s. There is room for %,d unfinished jobs.%nSluice %s is listening on %s%n",
        data.toAbsolutePath().normalize(),
        temporary ? " until Sluice stops" : "",
        room,
        Version.number(),
        api.url());
    out.flush();
    return api.url();
  }

  private Queries startQueries(
      Configuration configuration, Path data, AdmissionService admission, Store store) {
    Results results =
        own(Results.open(data, InstantSource.system(), Results.Limits.DEFAULT), Results::close);
    Backend backend = own(Backends.open(configuration.backend(), results, data), Backend::close);
    ViewSettings shown =
        ViewSettings.of(
            configuration.defaultLocation(),
            configuration.engine(),
            admission.access(),
            ViewSettings.Limits.defaults());
    Views views =
        own(new Views(shown, data, store::feed, results, InstantSource.system()), Views::close);
    QuerySettings settings =
        new QuerySettings(
            configuration.defaultLocation(), configuration.engine().hierarchy().organization());
    return own(
        new QueryService(settings, admission, backend, views, results, TimeSource.SYSTEM),
        QueryService::close);
  }

  /** Stops the service at a signal. Refuses if a commit has failed, be it the very last. */
  void awaitStop() {
    AdmissionService running = requireNonNull(service);
    try {
      CompletableFuture.anyOf(signalled, running.stopped()).join();
      lastSnapshot = running.snapshot();
      lastSnapshot.exceptionally(failed -> null).join();
      running.close();
      running.stopped().join();
    } catch (CompletionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE,
          "Stopped, rather than acknowledge what might be lost: "
              + Objects.requireNonNullElse(cause.getMessage(), cause));
    }
  }

  /** Telemetry closes after the service, and then exports the metrics as they last stood. */
  private CompletableFuture<Snapshot> snapshot() {
    CompletableFuture<Snapshot> last = lastSnapshot;
    return last == null ? requireNonNull(service).snapshot() : last;
  }

  private <T> T own(T resource, Consumer<T> close) {
    undoLatestFirst.push(() -> close.accept(resource));
    return resource;
  }

  @Override
  public void close() {
    if (!undoLatestFirst.isEmpty()) {
      try {
        undoLatestFirst.pop().run();
      } finally {
        close();
      }
    }
  }
}
