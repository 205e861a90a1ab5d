package io.sluice.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.resources.Resource;
import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.watch.Watch;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchExportTest {
  @Test
  void otlpLeavesOutWhatTheScrapeDoes(@TempDir Path home) throws IOException {
    StandIn google = new StandIn(System::currentTimeMillis);
    google.submit("alpha").start();
    try (StandInServer server = new StandInServer(google);
        Watch watch = server.watch("alpha", home);
        Telemetry telemetry = Telemetry.start(watch::snapshot, "1", Map.of())) {
      await().atMost(Child.PATIENCE).until(watch::isReady);
      List<MetricData> exported =
          new OtlpMetrics(
                  watch::snapshot, MetricCatalogue.tables("1"), InstrumentationScopeInfo.empty())
              .produce(Resource.empty());
      String scrape =
          new String(telemetry.scrape(null, null).join().body(), StandardCharsets.UTF_8);

      assertThat(exported)
          .extracting(MetricData::getName)
          .contains("sluice_running_jobs", "sluice_watch_pool_complete")
          .doesNotContain("sluice_concurrency_limit", "sluice_jobs_rejected_total", "sluice_leader")
          .containsExactlyInAnyOrderElementsOf(
              Exposition.parse(scrape).types().keySet().stream()
                  .filter(name -> name.startsWith("sluice_"))
                  .toList());
    }
  }
}
