package io.sluice.cli.config;

import io.sluice.access.Access;
import io.sluice.http.HttpLimits;
import io.sluice.http.TlsSettings;
import io.sluice.http.auth.AuthSettings;
import io.sluice.model.Hierarchy;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What {@code auth}, {@code tls} and {@code limits} say. */
public record Security(
    @Nullable AuthSettings auth, Access access, @Nullable TlsSettings tls, HttpLimits limits) {

  static Security read(Section root, Hierarchy hierarchy) {
    TlsSettings tls = root.find("tls").map(Security::tls).orElse(null);
    HttpLimits limits =
        root.get("limits")
            .section("max_connections", "client_timeout", "idle_timeout")
            .build(Security::limits);
    return root.find("auth")
        .map(value -> {
          Section auth = value.section("tokens", "oidc", "roles", "bindings");
          return new Security(
              TokenSections.read(value, auth), RoleSections.read(auth, hierarchy), tls, limits);
        })
        .orElseGet(() -> new Security(null, Access.OPEN, tls, limits));
  }

  private static HttpLimits limits(Section limits) {
    HttpLimits defaults = HttpLimits.defaults();
    return new HttpLimits(
        limits.integer("max_connections", defaults.connections()),
        defaults.bufferedBytes(),
        limits.parsed("client_timeout", Quantities::duration, defaults.clientTimeout()),
        limits.parsed("idle_timeout", Quantities::duration, defaults.idleTimeout()));
  }

  private static TlsSettings tls(Value value) {
    Section files = value.section("certificate", "key");
    TlsSettings tls = new TlsSettings(path(files, "certificate"), path(files, "key"));
    value.blame(tls::load);
    return tls;
  }

  // An error names the path, so a key that was pasted in its place must not get that far.
  private static Path path(Section files, String key) {
    Value value = files.require(key);
    if (value.as(text -> text.contains("-----BEGIN"))) {
      throw value.fault("It must be the path of a PEM file, not the file's content.");
    }
    return value.asPath();
  }
}
