package io.sluice.testing;

import io.sluice.engine.EngineSettings;
import io.sluice.model.JobKey;
import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.service.AdmissionService;
import io.sluice.service.Declarations;
import io.sluice.service.ServiceSettings;
import io.sluice.stats.StatsSettings;
import io.sluice.store.Store;
import io.sluice.store.StoreSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;

/** The real service on a real store, in the test's own process and on a manual clock. */
public final class EmbeddedService implements AutoCloseable {
  public static final ServiceSettings DEFAULTS =
      settings(EngineSettings.DEFAULTS, Declarations.NONE);

  public final ManualTime time = new ManualTime();

  private final Supplier<Store> stores;
  private AdmissionService service;

  public EmbeddedService(Path data) {
    this(data, DEFAULTS);
  }

  public EmbeddedService(Path data, ServiceSettings settings) {
    this(() -> Store.open(StoreSettings.defaultsIn(data)), settings);
  }

  public EmbeddedService(Supplier<Store> stores, ServiceSettings settings) {
    this.stores = stores;
    service = AdmissionService.start(settings, stores.get(), time);
  }

  public static ServiceSettings settings(EngineSettings engine, Declarations declarations) {
    return new ServiceSettings(engine, StatsSettings.DEFAULTS, declarations, 1_000_000);
  }

  public AdmissionService service() {
    return service;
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
    service.close();
    time.advance(downtime);
    service = AdmissionService.start(settings, stores.get(), time);
  }

  @Override
  public void close() {
    service.close();
  }
}
