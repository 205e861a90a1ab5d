package io.sluice.cli.config;

import io.sluice.backend.BackendSettings;
import io.sluice.engine.EngineSettings;
import io.sluice.http.HttpSettings;
import io.sluice.http.ListenAddress;
import io.sluice.model.Location;
import io.sluice.model.Refusal;
import io.sluice.service.Declarations;
import io.sluice.stats.StatsSettings;
import io.sluice.store.StoreSettings;
import io.sluice.watch.WatchSettings;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    EngineSettings engine,
    StatsSettings stats,
    BackendSettings backend,
    WatchSettings watch,
    Declarations declarations,
    Security security) {
  private static final Path DEFAULT_DATA = Path.of("sluice-data");
  private static final List<String> KEYS =
      List.of(
          "listen",
          "data",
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

  /** Ignoring one of these would leave its author believing in what is not there. */
  private static final Set<String> UNSUPPORTED = Set.of("store");

  public static Configuration read(Path file, Map<String, String> environment) {
    return of(new Source(file, environment).read());
  }

  /** Reads a configuration that is part of the program. */
  public static Configuration parse(String yaml) {
    return of(
        new Source(Path.of("built-in"), Map.of()).parse(yaml.getBytes(StandardCharsets.UTF_8)));
  }

  private static Configuration of(Value document) {
    for (Value.Entry entry : document.entries()) {
      if (UNSUPPORTED.contains(entry.name())) {
        throw entry.value().fault("This version of Sluice does not support it yet: remove it.");
      }
    }
    Section root = Section.of(document, KEYS);
    Location defaultLocation = root.parsed("default_location", Location::new, Location.US);
    EngineSettings engine = EngineSections.read(root);
    return new Configuration(
        root.parsed("listen", ListenAddress::parse, ListenAddress.DEFAULT),
        defaultLocation,
        root.build(Configuration::store),
        engine,
        root.get("metrics")
            .section("max_projects", "max_on_demand_pools")
            .build(Configuration::stats),
        BackendSection.read(root),
        WatchSection.read(root),
        DeclarationSections.read(root, engine.hierarchy(), defaultLocation),
        Security.read(root, engine.hierarchy()));
  }

  private static StoreSettings store(Section root) {
    return new StoreSettings(
        root.find("data").map(Value::asPath).orElse(DEFAULT_DATA),
        root.parsed(
            "history_retention",
            text -> notZero(Quantities.duration(text), Duration.ZERO),
            StoreSettings.DEFAULT_RETENTION),
        root.parsed(
            "history_max_bytes",
            text -> notZero(Quantities.bytes(text), 0L),
            StoreSettings.DEFAULT_MAX_BYTES));
  }

  /** Elsewhere 0 often means no limit. Here it would erase the history. */
  private static <T> T notZero(T limit, T zero) {
    if (limit.equals(zero)) {
      throw Refusal.invalid(
          "A limit of 0 would keep no history. To keep it all, give a large one.");
    }
    return limit;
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
