package io.sluice.testing;

import io.sluice.access.Access;
import io.sluice.backend.Backend;
import io.sluice.backend.BackendSettings;
import io.sluice.backend.Results;
import io.sluice.engine.EngineSettings;
import io.sluice.model.JobKey;
import io.sluice.model.Location;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.query.Backends;
import io.sluice.query.Queries;
import io.sluice.query.QueryService;
import io.sluice.query.QuerySettings;
import io.sluice.service.AdmissionService;
import io.sluice.service.Declarations;
import io.sluice.service.ServiceSettings;
import io.sluice.service.SteadyClock;
import io.sluice.stats.StatsSettings;
import io.sluice.store.Store;
import io.sluice.views.ViewSettings;
import io.sluice.views.Views;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** The real service on a real store, in the test's own process and on a manual clock. */
public final class EmbeddedService implements AutoCloseable {
  public static final ServiceSettings DEFAULTS =
      settings(EngineSettings.DEFAULTS, Declarations.NONE);

  public final ManualTime time;

  private final Path data;
  private final Supplier<Store> stores;
  private final Results results;
  private final Function<Results, Backend> backends;
  private AdmissionService service;
  private Backend backend;
  private Views views;
  private QueryService queries;

  public EmbeddedService(Path data) {
    this(data, DEFAULTS);
  }

  public EmbeddedService(Path data, ServiceSettings settings) {
    this(data, settings, () -> Stores.open(data));
  }

  public EmbeddedService(Path data, ServiceSettings settings, Supplier<Store> stores) {
    this(
        data,
        settings,
        stores,
        results -> Backends.open(BackendSettings.Simulated.defaults(), results, data));
  }

  public EmbeddedService(
      Path data,
      ServiceSettings settings,
      Supplier<Store> stores,
      Function<Results, Backend> backends) {
    this(data, settings, stores, backends, new ManualTime());
  }

  public EmbeddedService(
      Path data,
      ServiceSettings settings,
      Supplier<Store> stores,
      Function<Results, Backend> backends,
      ManualTime time) {
    this.time = time;
    this.data = data;
    this.stores = stores;
    this.backends = backends;
    results = Results.open(data, new SteadyClock(time), Results.Limits.DEFAULT);
    start(settings);
  }

  public static ServiceSettings settings(EngineSettings engine, Declarations declarations) {
    return new ServiceSettings(
        engine, StatsSettings.DEFAULTS, declarations, 1_000_000, Access.OPEN);
  }

  public static ServiceSettings settings(Access access) {
    return new ServiceSettings(
        EngineSettings.DEFAULTS, StatsSettings.DEFAULTS, Declarations.NONE, 1_000_000, access);
  }

  public AdmissionService service() {
    return service;
  }

  public Queries queries() {
    return queries;
  }

  /** Moves time on, and returns once the service has acted on it. */
  public void advance(Duration by) {
    settle();
    time.advance(by);
    settle();
  }

  /** Returns once the requests made so far have been taken up, and what they did is committed. */
  public void settle() {
    // Looking for a job that does not exist also waits for the look-ups before it.
    JobKey nobody = new JobKey(new ProjectId("nobody"), "nothing");
    service.job(Principal.ANONYMOUS, nobody).exceptionally(notFound -> null).join();
    service.pools(Principal.ANONYMOUS).join();
  }

  /** Stops the service, lets some time pass, and starts it again on the same store. */
  public void restart(Duration downtime, ServiceSettings settings) {
    stop();
    time.advance(downtime);
    start(settings);
  }

  @Override
  public void close() {
    stop();
    results.close();
  }

  private void start(ServiceSettings settings) {
    Store store = stores.get();
    ViewSettings shown =
        ViewSettings.of(
            Location.US, settings.engine(), settings.access(), ViewSettings.Limits.defaults());
    SteadyClock clock = new SteadyClock(time);
    service = new AdmissionService(settings, clock);
    views = new Views(shown, data, store::feed, results, clock);
    backend = backends.apply(results);
    QuerySettings defaults =
        new QuerySettings(Location.US, settings.engine().hierarchy().organization());
    queries = new QueryService(defaults, service, backend, views, results, clock);
    service.lead(store);
  }

  private void stop() {
    service.close();
    queries.close();
    views.close();
    backend.close();
  }
}
