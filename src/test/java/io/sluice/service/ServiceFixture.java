package io.sluice.service;

import static io.sluice.testing.Fixtures.ME;
import static io.sluice.testing.Fixtures.key;
import static io.sluice.testing.Fixtures.lease;
import static io.sluice.testing.Fixtures.sharedPool;

import io.sluice.engine.EngineSettings;
import io.sluice.model.Command;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Progress;
import io.sluice.store.Store;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A service on a store that a test can interfere with, whose one reservation runs one job. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ServiceFixture {
  static final ServiceSettings ONE_AT_A_TIME = declaring(sharedPool(1));

  @TempDir Path data;
  EmbeddedService embedded;

  /** Runs before each call to the store, with the method's name. */
  volatile Consumer<String> beforeStoreCall = method -> {};

  /** Runs once a commit has taken effect, before the service hears of it. */
  volatile Runnable afterCommit = () -> {};

  volatile long freeBytes = Long.MAX_VALUE;

  @BeforeEach
  void start() {
    embedded = new EmbeddedService(data, ONE_AT_A_TIME, this::watchedStore);
  }

  @AfterEach
  void stop() {
    embedded.close();
  }

  static ServiceSettings declaring(Declarations declarations) {
    return EmbeddedService.settings(EngineSettings.DEFAULTS, declarations);
  }

  AdmissionService service() {
    return embedded.service();
  }

  CompletableFuture<JobView> submitting(String name, long waitMs) {
    return service().submit(ME, lease(key(name)), waitMs);
  }

  JobView submit(String name) {
    return submitting(name, 0).join();
  }

  JobView finish(String name) {
    return service().finish(ME, key(name), null).join();
  }

  JobStatus status(String name) {
    return service().job(ME, key(name)).join().status();
  }

  void administer(Command.Admin command) {
    service().administer(ME, command).join();
  }

  void restart() {
    embedded.restart(Duration.ZERO, ONE_AT_A_TIME);
  }

  /** The job's state, or why it ended. */
  String fate(String name) {
    JobStatus status = status(name);
    return status.progress() instanceof Progress.Done done
        ? done.reason().name()
        : status.state().name();
  }

  private Store watchedStore() {
    Store real = Stores.open(data);
    return (Store)
        java.lang.reflect.Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              beforeStoreCall.accept(method.getName());
              Object result = method.invoke(real, arguments);
              if (method.getName().equals("commit")) {
                afterCommit.run();
              }
              return method.getName().equals("freeBytes") ? freeBytes : result;
            });
  }
}
