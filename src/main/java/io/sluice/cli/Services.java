package io.sluice.cli;

import io.sluice.backend.Backend;
import io.sluice.backend.Results;
import io.sluice.cli.config.Configuration;
import io.sluice.query.Backends;
import io.sluice.query.Queries;
import io.sluice.query.QueryService;
import io.sluice.query.QuerySettings;
import io.sluice.service.AdmissionService;
import io.sluice.service.ServiceSettings;
import io.sluice.service.SteadyClock;
import io.sluice.store.Feed;
import io.sluice.telemetry.Telemetry;
import io.sluice.views.ViewSettings;
import io.sluice.views.Views;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Admission and all that runs its queries. They are made before their term of leadership and
 * discarded after it, so nothing that one term began can reach the next.
 */
final class Services implements AutoCloseable {
  final AdmissionService admission;
  final Queries queries;
  private final Owned owned = new Owned();

  /** What outlasts a term. */
  record Lasting(
      Configuration configuration,
      Path data,
      SteadyClock clock,
      Results results,
      Telemetry telemetry,
      Supplier<Feed> feeds) {}

  Services(Lasting lasting) {
    Configuration configuration = lasting.configuration;
    admission =
        new AdmissionService(
            new ServiceSettings(
                configuration.engine(),
                configuration.stats(),
                configuration.declarations(),
                roomForJobs(),
                configuration.security().access()),
            lasting.clock);
    admission.onCommit(lasting.telemetry::committed);
    try {
      queries = startQueries(lasting);
    } catch (RuntimeException e) {
      owned.close();
      throw e;
    }
    owned.add(admission, AdmissionService::close);
  }

  static int roomForJobs() {
    return ServiceSettings.jobsThatFit(Runtime.getRuntime().maxMemory());
  }

  private Queries startQueries(Lasting lasting) {
    Configuration configuration = lasting.configuration;
    Backend backend =
        owned.add(
            Backends.open(configuration.backend(), lasting.results, lasting.data), Backend::close);
    ViewSettings shown =
        ViewSettings.of(
            configuration.defaultLocation(),
            configuration.engine(),
            admission.access(),
            ViewSettings.Limits.defaults());
    Views views =
        owned.add(
            new Views(shown, lasting.data, lasting.feeds, lasting.results, lasting.clock),
            Views::close);
    QuerySettings settings =
        new QuerySettings(
            configuration.defaultLocation(), configuration.engine().hierarchy().organization());
    return owned.add(
        new QueryService(settings, admission, backend, views, lasting.results, lasting.clock),
        QueryService::close);
  }

  @Override
  public void close() {
    owned.close();
  }
}
