package io.sluice.watch.google;

import io.sluice.model.Job;
import io.sluice.stats.Coverage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Calls over HTTP. Credentials and parsing take the workers' time, never the sender's. */
public final class HttpTransport implements Transport {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int LARGEST_ANSWER = 32 << 20;

  private final @Nullable URI endpoint;
  private final Credentials credentials;
  private final String agent;
  private final Executor workers;
  private final Executor sender;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();

  /**
   * Makes no call yet.
   *
   * @param endpoint replaces both of Google's hosts, unless it is null
   * @param sender runs work on the thread that sends
   */
  public HttpTransport(
      @Nullable URI endpoint,
      Credentials credentials,
      String version,
      Executor workers,
      Executor sender) {
    this.endpoint = endpoint;
    this.credentials = credentials;
    // Google compresses only for an agent that says "gzip".
    this.agent = "sluice/%s (gzip)".formatted(version);
    this.workers = workers;
    this.sender = sender;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The last stage reports every outcome.
  public <T> void send(Call<T> call, Consumer<Call.Page<T>> answered, Consumer<Failure> failed) {
    CompletableFuture.supplyAsync(() -> request(call), workers)
        .thenCompose(this::exchange)
        .thenApplyAsync(response -> read(call, response), workers)
        .whenComplete((page, thrown) ->
            sender.execute(
                thrown == null
                    ? () -> answered.accept(page)
                    : () -> failed.accept(failure(thrown))));
  }

  private HttpRequest request(Call<?> call) {
    URI target = URI.create((endpoint == null ? call.host().url : endpoint) + call.target());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(target).headers("User-Agent", agent, "Accept-Encoding", "gzip");
    String body = call.body();
    if (body != null) {
      request.header("Content-Type", "application/json");
      request.POST(HttpRequest.BodyPublishers.ofString(body));
    }
    try {
      credentials
          .headers(target)
          .forEach((name, values) -> values.forEach(value -> request.header(name, value)));
    } catch (IOException e) {
      throw new Failure(Coverage.ErrorReason.UNAUTHENTICATED, String.valueOf(e.getMessage()));
    } catch (IllegalArgumentException quotesTheToken) {
      throw new Failure(Coverage.ErrorReason.UNAUTHENTICATED, "The token is not valid text.");
    }
    return request.build();
  }

  /** A request's own timeout ends with the headers, and a body can stall too. */
  private CompletableFuture<HttpResponse<byte[]>> exchange(HttpRequest request) {
    var exchange = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    return exchange
        .copy()
        .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .whenComplete((response, thrown) -> exchange.cancel(true));
  }

  private <T> Call.Page<T> read(Call<T> call, HttpResponse<byte[]> response) {
    if (response.statusCode() == 401) {
      credentials.rejected();
    }
    HttpHeaders headers = response.headers();
    String retryAfter = headers.firstValue("Retry-After").orElse("");
    try {
      return call.read(
          response.statusCode(),
          inflated(response),
          date(headers),
          retryAfter.matches("\\d{1,6}") ? 1000 * Long.parseLong(retryAfter) : 0);
    } catch (Failure failure) {
      String authorization = response.request().headers().firstValue("Authorization").orElse("?");
      throw failure.hiding(authorization.substring(authorization.indexOf(' ') + 1));
    }
  }

  private static byte[] inflated(HttpResponse<byte[]> response) {
    if (!response.headers().allValues("Content-Encoding").contains("gzip")) {
      return response.body();
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(response.body()))) {
      return in.readNBytes(LARGEST_ANSWER);
    } catch (IOException e) {
      throw Failure.invalid("The answer cannot be decompressed.");
    }
  }

  private static long date(HttpHeaders headers) {
    try {
      String date = headers.firstValue("Date").orElse("");
      return DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from).toEpochMilli();
    } catch (DateTimeParseException absent) {
      return Job.NEVER;
    }
  }

  private static Failure failure(Throwable thrown) {
    Throwable cause = Objects.requireNonNullElse(thrown.getCause(), thrown);
    if (cause instanceof Failure failure) {
      return failure;
    }
    // Only the kind is told: the client's messages quote what the other side sent.
    return new Failure(
        Coverage.ErrorReason.UNAVAILABLE,
        cause instanceof TimeoutException
            ? "No answer came within %s s.".formatted(PATIENCE.toSeconds())
            : "No answer came (%s).".formatted(cause.getClass().getSimpleName()));
  }
}
