package io.sluice.query;

import io.sluice.backend.Backend;
import io.sluice.backend.BackendSettings;
import io.sluice.backend.EmbeddedBackend;
import io.sluice.backend.Results;
import io.sluice.backend.SimulatedBackend;
import io.sluice.backend.jdbc.JdbcBackend;
import java.nio.file.Path;

/** Opens the backend that the settings name. */
public final class Backends {
  private Backends() {}

  /**
   * Returns at once: a database is opened only when a query needs it.
   *
   * @param data the service's data folder, for scratch space
   * @throws io.sluice.model.Refusal if the settings name something that is not there
   */
  public static Backend open(BackendSettings settings, Results results, Path data) {
    return switch (settings) {
      case BackendSettings.Simulated simulated -> new SimulatedBackend(simulated);
      case BackendSettings.Jdbc jdbc -> new JdbcBackend(jdbc, results);
      case BackendSettings.Embedded embedded -> new EmbeddedBackend(embedded, results, data);
    };
  }
}
