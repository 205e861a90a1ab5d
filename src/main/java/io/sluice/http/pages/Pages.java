package io.sluice.http.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Route;
import io.sluice.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's files, and the description of {@code /api/v1}. */
public final class Pages {
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'",
          "X-Content-Type-Options",
          "nosniff",
          "Cache-Control",
          "no-cache");

  private static final String OWN = "/io/sluice/http/";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

  // No slash, so a request reaches nothing else in the jar.
  private static final Pattern ASSET = Pattern.compile("(?:\\w[\\w-]*\\.){1,2}(js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private Pages() {}

  public static List<Route> routes() {
    return List.of(
        front("serve"),
        assets(),
        fixed("/api/v1/openapi.yaml", () -> reply("application/yaml", read(OWN, "openapi.yaml"))));
  }

  /** The console with only its queues, read-only. */
  public static List<Route> routesOfWatch() {
    return List.of(front("watch"), assets());
  }

  private static Route front(String mode) {
    return fixed(
        "/",
        () -> reply("text/html; charset=utf-8", read(OWN, "index.html").replace("{mode}", mode)));
  }

  private static Route assets() {
    return Route.get(
            "/console/{file}",
            request ->
                Answer.large(
                    CompletableFuture.completedFuture(request.variable("file")), Pages::asset))
        .withoutToken();
  }

  private static Route fixed(String path, Supplier<Reply> reply) {
    return Route.get(
            path, request -> Answer.large(CompletableFuture.completedFuture(reply), Supplier::get))
        .withoutToken();
  }

  private static Reply asset(String name) {
    Matcher form = ASSET.matcher(name);
    if (!form.matches()) {
      throw missing(name);
    }
    return reply(
        requireNonNull(TYPES.get(form.group(1))),
        read(name.startsWith("uPlot.") ? UPLOT : OWN + "console/", name));
  }

  private static Reply reply(String contentType, String text) {
    return Reply.of(contentType, text.getBytes(UTF_8)).withHeaders(HEADERS);
  }

  private static String read(String folder, String name) {
    try (InputStream file = Pages.class.getResourceAsStream(folder + name)) {
      if (file == null) {
        throw missing(name);
      }
      return new String(file.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Refusal missing(String name) {
    return Refusal.notFound("File " + Refusal.quote(name));
  }
}
