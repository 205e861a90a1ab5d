package io.sluice.http.pages;

import static java.util.Objects.requireNonNull;

import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The front page and the description of {@code /api/v1}. */
public final class Pages {
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options", "nosniff");

  private static final String HTML = "text/html; charset=utf-8";

  private Pages() {}

  public static List<Route> routes() {
    return List.of(
        file("/", "index.html", HTML),
        file("/api/v1/openapi.yaml", "openapi.yaml", "application/yaml"));
  }

  public static Route frontOfWatch() {
    return file("/", "watch.html", HTML);
  }

  private static Route file(String path, String name, String contentType) {
    return Route.get(
            path,
            request ->
                Answer.large(
                    CompletableFuture.completedFuture(name),
                    file -> Reply.of(contentType, read(file)).withHeaders(HEADERS)))
        .withoutToken();
  }

  private static byte[] read(String name) {
    try (InputStream file = Pages.class.getResourceAsStream("/io/sluice/http/" + name)) {
      return requireNonNull(file, name).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
