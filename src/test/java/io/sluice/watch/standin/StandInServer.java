package io.sluice.watch.standin;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.cli.config.Configuration;
import io.sluice.watch.Watch;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** The stand-in over HTTP on loopback. It takes one token, and compresses as Google does. */
public final class StandInServer implements AutoCloseable {
  private static final int MOST_AT_ONCE = 300;

  public volatile String token = "s3cret-first";

  /** How long an answer takes. */
  public volatile Function<Said, Duration> latency = said -> Duration.ZERO;

  private final StandIn standIn;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger underWay = new AtomicInteger();

  public StandInServer(StandIn standIn) throws IOException {
    this.standIn = standIn;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Starts a watch of one project here, with a token file under {@code home}. */
  public Watch watch(String project, Path home) throws IOException {
    Configuration file =
        Configuration.parse(
            "watch: {projects: [%s], endpoint: '%s', token_file: '%s'}"
                .formatted(project, url(), Files.writeString(home.resolve("token"), token)));
    return Watch.start(file.watch(), file.givenToWatch(), "1");
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange http) throws IOException {
    try (http) {
      Said said = underWay.incrementAndGet() > MOST_AT_ONCE ? Said.RATE_LIMITED : answer(http);
      Thread.sleep(latency.apply(said).toMillis());
      boolean gzip =
          Stream.of("User-Agent", "Accept-Encoding")
              .allMatch(name -> ("" + http.getRequestHeaders().getFirst(name)).contains("gzip"));
      if (gzip) {
        http.getResponseHeaders().add("Content-Encoding", "gzip");
      }
      http.sendResponseHeaders(said.status(), 0);
      try (OutputStream out =
          gzip ? new GZIPOutputStream(http.getResponseBody()) : http.getResponseBody()) {
        out.write(said.bytes());
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    } finally {
      underWay.decrementAndGet();
    }
  }

  private Said answer(HttpExchange http) throws IOException {
    String authorization = http.getRequestHeaders().getFirst("Authorization");
    if (!("Bearer " + token).equals(authorization)) {
      // It echoes the token, as a careless proxy might.
      return Said.error(401, "authError", "Invalid credentials: " + authorization);
    }
    String body = new String(http.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
    return standIn.answer(Asked.of(http.getRequestURI().toString(), body.isEmpty() ? null : body));
  }
}
