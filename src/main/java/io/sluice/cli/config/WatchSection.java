package io.sluice.cli.config;

import io.sluice.model.Location;
import io.sluice.model.ProjectId;
import io.sluice.watch.WatchSettings;
import java.util.List;
import java.util.function.Function;

/** Reads {@code watch}. */
final class WatchSection {
  private static final WatchSettings DEFAULTS = WatchSettings.DEFAULTS;

  private WatchSection() {}

  static WatchSettings read(Section root) {
    return root.get("watch")
        .section(
            "projects",
            "discover",
            "admin_projects",
            "locations",
            "interval",
            "max_rps",
            "endpoint",
            "token_file",
            "read_timeouts",
            "billing_project")
        .build(WatchSection::settings);
  }

  private static WatchSettings settings(Section watch) {
    return new WatchSettings(
        list(watch, "projects", ProjectId::new),
        watch.flag("discover", DEFAULTS.discover()),
        list(watch, "admin_projects", ProjectId::new),
        list(watch, "locations", Location::new),
        watch.parsed("interval", Quantities::duration, DEFAULTS.interval()),
        watch.integer("max_rps", DEFAULTS.maxRps()),
        watch.find("endpoint").map(url -> url.as(WatchSettings::parseEndpoint)).orElse(null),
        watch.find("token_file").map(Value::asPath).orElse(null),
        watch.flag("read_timeouts", DEFAULTS.readTimeouts()),
        watch.find("billing_project").map(id -> id.as(ProjectId::new)).orElse(null));
  }

  private static <T> List<T> list(Section watch, String key, Function<String, T> parser) {
    return watch.get(key).items().stream().map(item -> item.as(parser)).toList();
  }
}
