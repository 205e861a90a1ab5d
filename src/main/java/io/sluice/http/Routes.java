package io.sluice.http;

import io.sluice.http.discovery.Discovery;
import io.sluice.http.jobs.JobsApi;
import io.sluice.http.leases.LeaseApi;
import io.sluice.http.operations.OperationsApi;
import io.sluice.http.pages.Pages;
import io.sluice.http.pools.PoolApi;
import io.sluice.http.reservations.AssignmentApi;
import io.sluice.http.reservations.ReservationApi;
import io.sluice.http.wire.ApiError;
import io.sluice.http.wire.RequestPath;
import io.sluice.http.wire.Route;
import io.sluice.model.Refusal;
import io.sluice.query.Queries;
import io.sluice.service.Admission;
import io.sluice.telemetry.Telemetry;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every route of the service. An API is added here, and nowhere else. */
record Routes(List<Route> all) {
  static Routes of(
      HttpSettings settings,
      Admission admission,
      Queries queries,
      Telemetry telemetry,
      BooleanSupplier isReady) {
    // Routes are tried in order, so the busiest come first.
    return new Routes(
        Stream.of(
                new LeaseApi(admission, settings.defaultLocation()).routes(),
                new JobsApi(queries).routes(),
                new PoolApi(admission, settings.defaultLocation()).routes(),
                new ReservationApi(admission).routes(),
                new AssignmentApi(admission).routes(),
                new OperationsApi(isReady, admission.access(), telemetry).routes(),
                Discovery.routes(),
                Pages.routes())
            .flatMap(List::stream)
            .toList());
  }

  boolean isPublic(HttpMethod method, RequestPath path) {
    return all.stream()
        .anyMatch(route ->
            route.isPublic() && route.method().equals(method) && route.path().matches(path));
  }

  /** The route for a request; otherwise a 404, or a 405 that lists the methods of its path. */
  Route find(HttpMethod method, RequestPath path) {
    for (Route route : all) {
      if (route.method().equals(method) && route.path().matches(path)) {
        return route;
      }
    }
    String allowed =
        all.stream()
            .filter(route -> route.path().matches(path))
            .map(route -> route.method().name())
            .collect(Collectors.joining(", "));
    if (allowed.isEmpty()) {
      throw Refusal.notFound("Path " + Refusal.quote(path.text()));
    }
    throw ApiError.methodNotAllowed(method.name(), allowed);
  }
}
