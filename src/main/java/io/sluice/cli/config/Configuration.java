package io.sluice.cli.config;

import io.sluice.backend.BackendSettings;
import io.sluice.engine.EngineSettings;
import io.sluice.http.HttpSettings;
import io.sluice.http.ListenAddress;
import io.sluice.model.Location;
import io.sluice.service.Declarations;
import io.sluice.stats.StatsSettings;
import io.sluice.store.PostgresSettings;
import io.sluice.store.StoreSettings;
import io.sluice.watch.WatchSettings;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the configuration file says, with defaults for the rest. Reading it checks all of it, and
 * fails with a {@link Misconfiguration}.
 *
 * <p>To add a section, name it in {@link #KEYS} and read it in {@link #of}, as {@code metrics} is.
 */
public record Configuration(
    ListenAddress listen,
    Location defaultLocation,
    StoreSettings store,
    @Nullable PostgresSettings postgres,
    EngineSettings engine,
    StatsSettings stats,
    BackendSettings backend,
    WatchSettings watch,
    Declarations declarations,
    Security security) {
  private static final List<String> KEYS =
      List.of(
          "listen",
          "data",
          "store",
          "default_location",
          "history_retention",
          "history_max_bytes",
          "capacity",
          "queue_limits",
          "backend",
          "metrics",
          "watch",
          "reservations",
          "queue_timeouts",
          "hierarchy",
          "auth",
          "tls",
          "limits");

  public static Configuration read(Path file, Map<String, String> environment) {
    return of(new Source(file, environment).read());
  }

  /** Reads a configuration that is part of the program. */
  public static Configuration parse(String yaml) {
    return of(
        new Source(Path.of("built-in"), Map.of()).parse(yaml.getBytes(StandardCharsets.UTF_8)));
  }

  private static Configuration of(Value document) {

    Section root = Section.of(document, KEYS);
    Location defaultLocation = root.parsed("default_location", Location::new, Location.US);
    EngineSettings engine = EngineSections.read(root);
    return new Configuration(
        root.parsed("listen", ListenAddress::parse, ListenAddress.DEFAULT),
        defaultLocation,
        root.build(StoreSections::limits),
        root.find("store").map(StoreSections::postgres).orElse(null),
        engine,
        root.get("metrics")
            .section("max_projects", "max_on_demand_pools")
            .build(Configuration::stats),
        BackendSection.read(root),
        WatchSection.read(root),
        DeclarationSections.read(root, engine.hierarchy(), defaultLocation),
        Security.read(root, engine.hierarchy()));
  }

  private static StatsSettings stats(Section metrics) {
    return new StatsSettings(
        metrics.integer("max_projects", StatsSettings.DEFAULTS.maxProjects()),
        metrics.integer("max_on_demand_pools", StatsSettings.DEFAULTS.maxOnDemandPools()));
  }

  /** What the other sections tell a watch. */
  public WatchSettings.Given givenToWatch() {
    return new WatchSettings.Given(
        defaultLocation, engine.queueLimits(), declarations.timeouts(), engine.hierarchy());
  }

  /** How to serve at that address. */
  public HttpSettings http(ListenAddress address, boolean allowUnauthenticated) {
    return new HttpSettings(
        address,
        defaultLocation,
        allowUnauthenticated,
        security.auth(),
        security.tls(),
        security.limits());
  }

  /** The store's settings with another folder. */
  public StoreSettings storeIn(Path data) {
    return new StoreSettings(data, store.retention(), store.maxBytes());
  }
}
