package io.sluice.backend.jdbc;

import io.sluice.backend.BackendSettings;
import io.sluice.model.Refusal;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the driver for a URL, among those that are bundled and those in {@code driver_path}. */
final class Drivers {
  // A driver registers itself for the life of the process, so each term of leadership reuses it.
  private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private Drivers() {}

  /**
   * @throws Refusal if there is none
   */
  static Driver find(BackendSettings.Jdbc settings) {
    Path path = settings.driverPath();
    ClassLoader bundled = Drivers.class.getClassLoader();
    ClassLoader loader =
        path == null
            ? bundled
            : LOADERS.computeIfAbsent(path, jars -> new URLClassLoader(jarsAt(jars), bundled));
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
        if (driver.acceptsURL(settings.url())) {
          return driver;
        }
      }
    } catch (SQLException e) {
      throw Refusal.invalid("Invalid backend.url: " + new Secrets(settings).messageOf(e));
    } catch (ServiceConfigurationError | LinkageError e) {
      throw Refusal.invalid("Cannot load a JDBC driver from %s: %s".formatted(path, e));
    }
    throw Refusal.invalid(
        "No JDBC driver accepts backend.url, which starts with %s. %s"
            .formatted(settings.scheme(), advice(settings)));
  }

  private static String advice(BackendSettings.Jdbc settings) {
    if (settings.scheme().equals(PostgresDialect.SCHEME)) {
      return "Write it as jdbc:postgresql://host:port/database, and give user and password apart.";
    }
    return settings.driverPath() == null
        ? "Set backend.driver_path to that database's driver: a jar, or a folder of jars."
        : "Check the URL, and that %s holds that database's driver."
            .formatted(settings.driverPath());
  }

  private static URL[] jarsAt(Path path) {
    if (!Files.exists(path)) {
      throw Refusal.invalid("The driver_path %s does not exist.".formatted(path));
    }
    try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
      List<URL> jars = new ArrayList<>();
      for (Path file : files.sorted().toList()) {
        if (file.equals(path) || file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")) {
          jars.add(file.toUri().toURL());
        }
      }
      return jars.toArray(URL[]::new);
    } catch (IOException e) {
      throw Refusal.invalid("Cannot read the driver_path %s: %s.".formatted(path, e));
    }
  }
}
