package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.backend.BackendSettings;
import io.sluice.http.ApiServer;
import io.sluice.http.HttpLimits;
import io.sluice.http.HttpSettings;
import io.sluice.http.ListenAddress;
import io.sluice.model.Location;
import io.sluice.query.Backends;
import io.sluice.telemetry.Telemetry;
import io.sluice.testing.Api;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.ManualTime;
import io.sluice.testing.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Every data folder that an earlier version wrote opens, and gives that version's answers. */
class KeptFoldersTest {
  @ParameterizedTest
  @MethodSource("io.sluice.faults.KeptFolder#all")
  void opensWholeAndGoesOn(KeptFolder kept, @TempDir Path data) throws IOException {
    kept.unpackInto(data);
    KeptFolder.Answers answers = kept.answers();
    HttpSettings http =
        new HttpSettings(
            new ListenAddress("127.0.0.1", 0),
            Location.US,
            false,
            null,
            null,
            HttpLimits.defaults());

    try (EmbeddedService embedded =
            new EmbeddedService(
                data,
                EmbeddedService.DEFAULTS,
                () -> Stores.open(data),
                results ->
                    Backends.open(
                        new BackendSettings.Embedded(8, 128_000_000, null), results, data),
                new ManualTime(answers.killedAt()));
        Telemetry telemetry = Telemetry.start(embedded.service()::snapshot, "test", Map.of());
        ApiServer server =
            ApiServer.start(http, embedded.service(), embedded.queries(), telemetry)) {
      Line line = new Line(new Api(server.url()), "alpha", "US", Set.of());
      for (KeptFolder.Exchange old : answers.exchanges()) {
        assertHolds(
            old.path() + " " + old.body(),
            line.send(old.method(), old.path(), old.body()),
            old.answer());
      }

      line.post(line.jobs() + "/running-query/cancel", "");
      line.get(line.queries() + "/pending-query?timeoutMs=60000");
      assertThat(line.rowsOf("pending-query")).containsExactly(List.of("42", "ß"));
    }
  }

  /** A later version may add fields, and columns at the end of a row. */
  private static void assertHolds(String where, JsonNode now, JsonNode old) {
    if (old.isObject()) {
      old.properties()
          .forEach(field ->
              assertHolds(
                  where + "/" + field.getKey(), now.path(field.getKey()), field.getValue()));
    } else if (old.isArray()) {
      if (!where.endsWith("/f")) {
        assertThat(now.size()).as(where).isEqualTo(old.size());
      }
      for (int i = 0; i < old.size(); i++) {
        assertHolds(where + "/" + i, now.path(i), old.get(i));
      }
    } else {
      assertThat(now).as(where).isEqualTo(old);
    }
  }
}
