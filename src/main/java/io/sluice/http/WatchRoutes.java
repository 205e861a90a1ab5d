package io.sluice.http;

import io.sluice.access.Access;
import io.sluice.http.operations.OperationsApi;
import io.sluice.http.pages.Pages;
import io.sluice.http.pools.WatchedPoolApi;
import io.sluice.http.wire.Route;
import io.sluice.telemetry.Telemetry;
import io.sluice.watch.Watch;
import java.util.ArrayList;
import java.util.List;

/** What {@code sluice watch} serves. */
final class WatchRoutes {
  private WatchRoutes() {}

  /** An exporter may be open to a network without authentication, but then shows only metrics. */
  static Routes of(boolean exposed, Access access, Watch watch, Telemetry telemetry) {
    List<Route> routes =
        new ArrayList<>(new OperationsApi(watch::isReady, access, telemetry).routes());
    if (!exposed) {
      routes.addAll(new WatchedPoolApi(watch, access).routes());
      routes.addAll(Pages.routesOfWatch());
    }
    return new Routes(routes);
  }
}
