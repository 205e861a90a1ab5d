package io.sluice.http;

import static java.util.Objects.requireNonNull;

import io.sluice.access.Access;
import io.sluice.http.wire.JsonReader;
import io.sluice.model.Leader;
import io.sluice.model.Refusal;
import io.sluice.query.Queries;
import io.sluice.service.Admission;
import io.sluice.service.Workers;
import io.sluice.telemetry.Telemetry;
import io.sluice.watch.Watch;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The listening server. */
public final class ApiServer implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Duration SWEEP = Duration.ofSeconds(1);
  private static final Duration RENEWAL_CHECK = Duration.ofMinutes(1);
  // Vert.x's workers only render. Few of them also means few large answers in memory.
  private static final int WORKERS = 2;

  private final Vertx vertx;
  private final HttpServer server;
  private final Workers parsers;
  private final HttpSettings settings;
  private final Telemetry telemetry;
  private final Destination destination = new Destination();
  private final @Nullable CertificateRenewal renewal;
  private final URI url;
  private final AtomicBoolean closed = new AtomicBoolean();

  private ApiServer(HttpSettings settings, Telemetry telemetry, Consumer<ApiServer> setRoutes) {
    this.settings = settings;
    this.telemetry = telemetry;
    InetSocketAddress address = requireUsable(settings);
    TlsSettings tls = settings.tls();
    PemKeyCertOptions identity = tls == null ? null : tls.load();
    vertx = Vertx.vertx(vertxOptions());
    // One thread, so that there is one large tree of JSON in memory at a time.
    parsers = new Workers("parsing", 1, 2 * settings.limits().connections());
    server = vertx.createHttpServer(serverOptions(identity));
    renewal =
        tls == null || identity == null
            ? null
            : new CertificateRenewal(vertx, server, tls, identity);
    setRoutes.accept(this);
    listen(address);
    url =
        URI.create(
            (tls == null ? "http://" : "https://")
                + new ListenAddress(settings.listen().host(), server.actualPort()));
  }

  /**
   * Returns once the server listens.
   *
   * @throws Refusal if the address cannot or may not be used
   */
  public static ApiServer start(
      HttpSettings settings, Admission admission, Queries queries, Telemetry telemetry) {
    return new ApiServer(settings, telemetry, api -> api.serve(admission, queries));
  }

  /** The same for a watch. */
  public static ApiServer startWatching(
      HttpSettings settings, Access access, Watch watch, Telemetry telemetry) {
    boolean exposed = settings.auth() == null && !settings.listen().isLoopback();
    Routes routes = WatchRoutes.of(exposed, access, watch, telemetry);
    return new ApiServer(settings, telemetry, api -> api.destination.serve(routes));
  }

  private void listen(InetSocketAddress address) {
    HttpLimits limits = settings.limits();
    Site site =
        new Site(
            new Gate(vertx, settings),
            destination,
            Allowance.Supply.of(limits),
            parsers,
            limits.clientTimeout(),
            telemetry);
    Connections connections = new Connections(limits, destination);
    BiConsumer<HttpServerRequest, Consumer<Exchange>> begin =
        (http, how) -> {
          Connection connection = connections.find(http.connection());
          if (connection != null) {
            how.accept(new Exchange(site, vertx.getOrCreateContext(), connection, http));
          }
        };
    server
        .exceptionHandler(failedHandshake -> {})
        .connectionHandler(connections::accept)
        .requestHandler(http -> begin.accept(http, Exchange::serve))
        .invalidRequestHandler(http -> begin.accept(http, Exchange::refuseUnreadable));
    try {
      join(server.listen(SocketAddress.inetSocketAddress(address)));
    } catch (CompletionException e) {
      join(vertx.close());
      throw cannotBind(settings.listen(), requireNonNull(e.getCause()));
    }
    vertx.setPeriodic(SWEEP.toMillis(), tick -> connections.sweep());
    if (renewal != null) {
      vertx.setPeriodic(RENEWAL_CHECK.toMillis(), tick -> renewal.check());
    } else if (settings.auth() != null && !address.getAddress().isLoopbackAddress()) {
      System.getLogger(ApiServer.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "Without tls, tokens cross the network in the clear, unless a proxy encrypts them.");
    }
    // The JSON parser is slow to load. Here that delays neither the start nor the event loop.
    vertx.executeBlocking(() -> JsonReader.object(new byte[] {'{', '}'}), false);
  }

  /** Serves these from now on, in place of those of an earlier term. */
  public void serve(Admission admission, Queries queries) {
    BooleanSupplier isReady = () -> admission.isReady() || destination.forwarder() != null;
    destination.serve(Routes.of(settings, admission, queries, telemetry, isReady));
  }

  /** Passes API calls on to that leader from now on; with null, to none. For one thread. */
  public void forwardTo(@Nullable Leader leader) {
    Forwarder current = destination.forwarder();
    if (!Objects.equals(leader, current == null ? null : current.leader)) {
      destination.forwardWith(
          leader == null ? null : new Forwarder(vertx, leader, settings.limits()));
    }
  }

  /** The certificate that it now presents, in PEM; null without TLS. */
  public @Nullable String certificate() {
    return renewal == null ? null : renewal.certificate();
  }

  /** Where the server is, with the port that it really has. */
  public URI url() {
    return url;
  }

  /** Stops accepting, gives the answers in flight a moment to go out, and ends every thread. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      join(server.shutdown(GRACE));
      parsers.close();
      join(vertx.close());
    }
  }

  /**
   * Refuses as {@link #start} would, so that a caller can find out before it changes anything.
   *
   * @return the address to bind
   */
  public static InetSocketAddress requireUsable(HttpSettings settings) {
    ListenAddress listen = settings.listen();
    InetSocketAddress address = new InetSocketAddress(listen.host(), listen.port());
    if (address.isUnresolved()) {
      throw cannotListen(
          listen, "the host is unknown. Use a name or address of this machine, such as 127.0.0.1.");
    }
    if (!address.getAddress().isLoopbackAddress() && !settings.allowsAnyHost()) {
      throw cannotListen(
          listen,
          "it is not a loopback address, and anyone who reached it could control the service."
              + " Listen on 127.0.0.1, add auth to the configuration (\"sluice token\" makes a token),"
              + " or pass --allow-unauthenticated on a network that you trust.");
    }
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(address);
    } catch (IOException e) {
      throw cannotBind(listen, e);
    }
    return address;
  }

  private static Refusal cannotBind(ListenAddress listen, Throwable cause) {
    return cannotListen(
        listen,
        cause.getMessage()
            + ". Choose another address with --listen HOST:PORT; port 0 takes any free port.");
  }

  private static Refusal cannotListen(ListenAddress listen, String why) {
    return Refusal.invalid("Cannot listen on %s: %s".formatted(listen, why));
  }

  private static VertxOptions vertxOptions() {
    return new VertxOptions()
        // One loop serves more requests than the one writer behind it can commit.
        .setEventLoopPoolSize(1)
        .setWorkerPoolSize(WORKERS)
        // Otherwise Vert.x makes a folder to unpack the class path into.
        .setFileSystemOptions(
            new FileSystemOptions()
                .setClassPathResolvingEnabled(false)
                .setFileCachingEnabled(false));
  }

  private static HttpServerOptions serverOptions(@Nullable PemKeyCertOptions identity) {
    HttpServerOptions options =
        new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setHandle100ContinueAutomatically(true)
            .setMaxInitialLineLength(Exchange.LONGEST_REQUEST_LINE)
            .setMaxHeaderSize(Exchange.LARGEST_HEADERS);
    return identity == null ? options : options.setSsl(true).setKeyCertOptions(identity);
  }

  private static void join(Future<?> step) {
    step.toCompletionStage().toCompletableFuture().join();
  }
}
