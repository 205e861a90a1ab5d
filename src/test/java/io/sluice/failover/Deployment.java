package io.sluice.failover;

import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.Postgres;
import io.sluice.testing.SluiceJar;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Instances of the built jar on one real PostgreSQL, each with a port and a folder of its own. */
public final class Deployment implements AutoCloseable {
  public static final int TARGET = 4;

  private static final String CONFIGURATION =
      """
      store: {url: "%s", user: %s, password: %s}
      reservations:
        - {id: "admin:US.prod", target_job_concurrency: %s, assignees: [organizations/1]}
      """;

  public final Postgres postgres = Postgres.start();
  public final String database = postgres.newDatabase();
  private final Path home;
  private final List<SluiceJar> instances = new CopyOnWriteArrayList<>();

  public Deployment(Path home) {
    this.home = home;
  }

  /** Starts an instance, or starts it again. The first leads. */
  public SluiceJar start(String name) {
    return start(name, postgres.url(database), "");
  }

  public SluiceJar start(String name, String storeUrl, String moreConfiguration) {
    SluiceJar instance = SluiceJar.start(command(name, storeUrl, moreConfiguration));
    instances.add(instance);
    return instance;
  }

  ProcessBuilder command(String name, String storeUrl, String moreConfiguration) {
    Path own = home.resolve(name);
    own.toFile().mkdirs();
    String configuration =
        CONFIGURATION.formatted(storeUrl, Postgres.USER, Postgres.PASSWORD, TARGET);
    return SluiceJar.serveCommand(own, configuration + moreConfiguration, 0);
  }

  /** What a Service would send requests to: every instance that has not ended, frozen or not. */
  public List<URI> addresses() {
    return instances.stream()
        .filter(each -> each.child().process().isAlive())
        .map(SluiceJar::url)
        .toList();
  }

  public static Exposition scrape(SluiceJar instance) {
    return Exposition.parse(instance.api().get("/metrics").body());
  }

  public static void awaitRole(SluiceJar instance, boolean leader) {
    await()
        .atMost(Child.PATIENCE)
        .until(() ->
            instance.api().get("/readyz").status() == 200
                && instance
                    .api()
                    .get("/metrics")
                    .body()
                    .contains("\nsluice_leader " + (leader ? 1 : 0)));
  }

  /** What all have logged, for a failure's message. */
  public String logs() {
    return instances.stream()
        .map(each -> each.child().output())
        .collect(Collectors.joining("\n----\n"));
  }

  @Override
  public void close() {
    instances.forEach(SluiceJar::close);
    postgres.close();
  }
}
