package io.sluice.cli.config;

import io.sluice.model.Refusal;
import io.sluice.store.PostgresSettings;
import io.sluice.store.StoreSettings;
import java.nio.file.Path;
import java.time.Duration;

/** Where the store is, and how much it keeps. */
final class StoreSections {
  private static final Path DEFAULT_DATA = Path.of("sluice-data");

  private StoreSections() {}

  /** A URL alone, or a mapping, in which a password needs no encoding. */
  static PostgresSettings postgres(Value store) {
    if (!store.isMapping()) {
      return store.as(
          url -> new PostgresSettings(url, null, null, PostgresSettings.DEFAULT_LEADER_TIMEOUT));
    }
    Section section = store.section("url", "user", "password", "leader_timeout");
    String url = postgres(section.require("url")).url();
    return section.build(keys ->
        new PostgresSettings(
            url,
            keys.find("user").map(user -> user.as(text -> text)).orElse(null),
            keys.find("password").map(password -> password.as(text -> text)).orElse(null),
            keys.parsed(
                "leader_timeout", Quantities::duration, PostgresSettings.DEFAULT_LEADER_TIMEOUT)));
  }

  static StoreSettings limits(Section root) {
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
}
