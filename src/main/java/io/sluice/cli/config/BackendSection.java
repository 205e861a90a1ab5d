package io.sluice.cli.config;

import io.sluice.backend.BackendSettings;
import io.sluice.model.Checks;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads {@code backend}. Each kind has its own keys, so one that would have no effect is refused.
 */
final class BackendSection {
  private enum Builtin {
    EMBEDDED,
    SIMULATED
  }

  private BackendSection() {}

  static BackendSettings read(Section root) {
    Value whole = root.get("backend");
    Optional<Value> url =
        whole.entries().stream()
            .filter(entry -> entry.name().equals("url"))
            .map(Value.Entry::value)
            .findAny();
    // Text with a colon is never quoted in a message, since a URL may hold a password.
    if (url.isPresent() && url.get().as(text -> text.contains(":"))) {
      return jdbc(
          whole.section(
              "url", "user", "password", "driver_path", "max_concurrency", "connections"));
    }
    Builtin kind =
        url.map(value -> value.as(text -> Checks.oneOf("backend", text, Builtin.class)))
            .orElse(Builtin.EMBEDDED);
    return switch (kind) {
      case EMBEDDED ->
          whole
              .section("url", "max_concurrency", "memory_limit", "datasets")
              .build(BackendSection::embedded);
      case SIMULATED -> whole.section("url", "hold").build(BackendSection::simulated);
    };
  }

  private static BackendSettings jdbc(Section backend) {
    String url = backend.require("url").as(BackendSettings.Jdbc::requireUrl);
    String user = backend.find("user").map(value -> value.as(text -> text)).orElse(null);
    String password = backend.find("password").map(value -> value.as(text -> text)).orElse(null);
    Path driverPath = backend.find("driver_path").map(Value::asPath).orElse(null);
    Value limit =
        backend
            .find("max_concurrency")
            .orElseThrow(() ->
                backend
                    .get("max_concurrency")
                    .fault("It is missing: say how many queries the database may run at once."));
    int most = limit.asInt();
    Function<Value, BackendSettings> withConnections =
        value ->
            value.blame(() ->
                new BackendSettings.Jdbc(url, user, password, driverPath, most, value.asInt()));
    // The limit alone first, so that its own fault is not laid on the connections.
    BackendSettings onePerJob = withConnections.apply(limit);
    return backend.find("connections").map(withConnections).orElse(onePerJob);
  }

  private static BackendSettings embedded(Section backend) {
    BackendSettings.Embedded defaults = BackendSettings.Embedded.defaults();
    return new BackendSettings.Embedded(
        backend.integer("max_concurrency", defaults.maxConcurrency()),
        backend.parsed("memory_limit", Quantities::bytes, defaults.memoryLimitBytes()),
        backend.find("datasets").map(Value::asPath).orElse(null));
  }

  private static BackendSettings simulated(Section backend) {
    return new BackendSettings.Simulated(
        backend.parsed(
            "hold", Quantities::duration, BackendSettings.Simulated.defaults().holdFor()));
  }
}
