package io.sluice.cli.config;

import io.sluice.backend.BackendSettings;
import io.sluice.model.Checks;
import io.sluice.model.Refusal;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code backend}. */
final class BackendSection {
  private enum Url {
    EMBEDDED("max_concurrency", "memory_limit", "datasets"),
    SIMULATED("hold");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> keys;

    Url(String... keys) {
      this.keys = List.of(keys);
    }

    static Url parse(String text) {
      if (text.regionMatches(true, 0, "jdbc:", 0, 5)) {
        // Not quoted, since a JDBC URL may hold a password.
        throw Refusal.invalid(
            "This version of Sluice has no JDBC backend: use embedded or simulated.");
      }
      return Checks.oneOf("backend", text, Url.class);
    }
  }

  private BackendSection() {}

  static BackendSettings read(Section root) {
    Value whole = root.get("backend");
    Url url =
        whole.entries().stream()
            .filter(entry -> entry.name().equals("url"))
            .map(entry -> entry.value().as(Url::parse))
            .findAny()
            .orElse(Url.EMBEDDED);
    // Each backend has its own keys, so one that would have no effect is refused.
    Section backend =
        Section.of(whole, Stream.concat(Stream.of("url"), url.keys.stream()).toList());
    return switch (url) {
      case EMBEDDED -> backend.build(BackendSection::embedded);
      case SIMULATED -> backend.build(BackendSection::simulated);
    };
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
