package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import io.sluice.testing.Trino;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bq}, the jar and a real Trino, under {@code -Ptrino-backend}. */
class BqOnTrinoIT {
  @Test
  void bqPrintsRowsAndCancelsAQuery(@TempDir Path home) throws Exception {
    Trino trino = Trino.shared();
    String configuration =
        "backend: {url: '%s', user: sluice, driver_path: '%s', max_concurrency: 2}"
            .formatted(trino.url(), trino.driverPath());
    try (SluiceJar sluice = SluiceJar.serve(home, configuration)) {
      Bq bq = new Bq(new Sandbox(sluice.url(), home));

      assertThat(bq.query("--format=csv", "SELECT name, regionkey FROM nation ORDER BY 1 LIMIT 2"))
          .contains("name,regionkey\nALGERIA,0\nARGENTINA,1");

      bq.query("--nosync --job_id=long", Trino.ENDLESS);
      await().atMost(Child.PATIENCE).until(() -> trino.statesOf(Trino.ENDLESS).contains("RUNNING"));
      bq.cancel("long");

      assertThat(trino.statesOf(Trino.ENDLESS)).containsExactly("USER_CANCELED");
    }
  }
}
