package io.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.access.Access;
import io.sluice.http.wire.Route;
import io.sluice.telemetry.Telemetry;
import io.sluice.watch.Watch;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchRoutesTest {
  @Test
  void beyondLoopbackOnlyTheMetricsAndTheProbesAreServed(@TempDir Path home) throws IOException {
    try (StandInServer google = new StandInServer(new StandIn(System::currentTimeMillis));
        Watch watch = google.watch("alpha", home);
        Telemetry telemetry = Telemetry.start(watch::snapshot, "1", Map.of())) {
      List<Route> exposed = WatchRoutes.of(true, Access.OPEN, watch, telemetry).all();
      List<Route> local = WatchRoutes.of(false, Access.OPEN, watch, telemetry).all();

      assertThat(exposed)
          .extracting(route -> route.path().toString())
          .containsExactly("/metrics", "/healthz", "/readyz");
      assertThat(local).extracting(route -> route.path().toString()).contains("/", "/api/v1/pools");
      assertThat(local).extracting(route -> route.method().name()).containsOnly("GET");
    }
  }
}
