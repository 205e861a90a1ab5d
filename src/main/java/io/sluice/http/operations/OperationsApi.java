package io.sluice.http.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.access.Access;
import io.sluice.access.Permission;
import io.sluice.http.wire.Answer;
import io.sluice.http.wire.Reply;
import io.sluice.http.wire.Request;
import io.sluice.http.wire.Route;
import io.sluice.model.Refusal;
import io.sluice.telemetry.Scrape;
import io.sluice.telemetry.Telemetry;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The scrape, liveness and readiness. */
public final class OperationsApi {
  private final BooleanSupplier isReady;
  private final Access access;
  private final Telemetry telemetry;

  public OperationsApi(BooleanSupplier isReady, Access access, Telemetry telemetry) {
    this.access = access;
    this.isReady = isReady;
    this.telemetry = telemetry;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/metrics", this::metrics).ofEachInstance(),
        Route.get("/healthz", request -> ok()).withoutToken(),
        Route.get("/readyz", request -> ready()).withoutToken());
  }

  private Answer<Scrape> metrics(Request request) {
    access.requireOnOrganization(request.caller(), Permission.METRICS_READ);
    MultiMap headers = request.headers();
    return Answer.large(
        telemetry.scrape(headers.get(HttpHeaders.ACCEPT), headers.get(HttpHeaders.ACCEPT_ENCODING)),
        scrape ->
            Reply.of(scrape.contentType(), scrape.body())
                .withHeaders(scrape.gzipped() ? Map.of("Content-Encoding", "gzip") : Map.of()));
  }

  private Answer<Reply> ready() {
    if (!isReady.getAsBoolean()) {
      throw new Refusal(
          Refusal.Kind.UNAVAILABLE, "The service is starting or stopping, or has no leader.");
    }
    return ok();
  }

  private static Answer<Reply> ok() {
    return Answer.now(Reply.of("text/plain; charset=utf-8", "ok\n".getBytes(UTF_8)));
  }
}
