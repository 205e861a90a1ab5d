package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.cli.config.Configuration;
import io.sluice.client.Signal;
import io.sluice.http.ApiServer;
import io.sluice.http.HttpSettings;
import io.sluice.http.ListenAddress;
import io.sluice.model.Refusal;
import io.sluice.service.AdmissionService;
import io.sluice.service.ServiceSettings;
import io.sluice.service.TimeSource;
import io.sluice.store.Store;
import io.sluice.telemetry.Telemetry;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The service in this process, from its start to a signal. Closing it undoes what was started. */
final class Server implements AutoCloseable {
  private final ServerOptions options;
  private final PrintWriter out;
  private final CompletableFuture<Signal> signalled = new CompletableFuture<>();
  private @Nullable TemporaryFolder temporary;
  private @Nullable AdmissionService service;
  private @Nullable Telemetry telemetry;
  private @Nullable ApiServer api;

  Server(ServerOptions options, PrintWriter out) {
    this.options = options;
    this.out = out;
    Logging.start(options.verbosity());
    Signal.trapAll(signalled::complete);
  }

  /** A data folder that goes when this server closes. */
  Path temporaryFolder() {
    temporary = TemporaryFolder.create();
    return temporary.path();
  }

  /** Returns where it now serves. */
  URI start(Configuration configuration, Path data, boolean allowUnauthenticated) {
    HttpSettings http =
        new HttpSettings(
            options.listenOr(configuration.listen()),
            configuration.defaultLocation(),
            allowUnauthenticated);
    requireUsable(http);
    int room = ServiceSettings.jobsThatFit(Runtime.getRuntime().maxMemory());
    ServiceSettings settings =
        new ServiceSettings(
            configuration.engine(), configuration.stats(), configuration.declarations(), room);

    service =
        AdmissionService.start(
            settings, Store.open(configuration.storeIn(data)), TimeSource.SYSTEM);
    telemetry = Telemetry.start(service::snapshot, Version.number(), System.getenv());
    service.onCommit(telemetry::committed);
    api = ApiServer.start(http, service, telemetry);

    out.printf(
        Locale.ROOT,
        "Data is in %s%s. There is room for %,d unfinished jobs.%nSluice %s is listening on %s%n",
        data.toAbsolutePath().normalize(),
        temporary == null ? "" : " until Sluice stops",
        room,
        Version.number(),
        api.url());
    out.flush();
    return api.url();
  }

  /**
   * The server can start only after the store is open and the declarations are applied. Trying its
   * address first keeps a start that is going to fail from changing anything.
   */
  private static void requireUsable(HttpSettings http) {
    ListenAddress listen = http.listen();
    InetSocketAddress address = new InetSocketAddress(listen.host(), listen.port());
    if (!address.isUnresolved()
        && !address.getAddress().isLoopbackAddress()
        && !http.allowUnauthenticated()) {
      throw Refusal.invalid(
          "Cannot listen on %s: it is not a loopback address, so anyone could control the service. On a network that you trust, pass --allow-unauthenticated."
              .formatted(listen));
    }
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(address);
    } catch (IOException e) {
      throw Refusal.invalid(
          "Cannot listen on %s: %s. Choose another address with --listen; port 0 takes a free one."
              .formatted(listen, e.getMessage()));
    }
  }

  /** Stops the service at a signal. Refuses if a commit has failed, be it the very last. */
  void awaitStop() {
    AdmissionService running = requireNonNull(service);
    try {
      CompletableFuture.anyOf(signalled, running.stopped()).join();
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

  /** The service goes first, so that open polls are answered while there is a server to do it. */
  @Override
  @SuppressWarnings("try") // The resources are there to be closed, last first, whatever fails.
  public void close() {
    try (TemporaryFolder fourth = temporary;
        Telemetry third = telemetry;
        ApiServer second = api;
        AdmissionService first = service) {}
  }
}
