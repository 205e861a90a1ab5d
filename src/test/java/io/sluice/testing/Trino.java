package io.sluice.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A real Trino server on loopback, with the catalogs {@code tpch} and {@code memory}. */
public final class Trino {
  /** Runs for hours. */
  public static final String ENDLESS = "SELECT sum(quantity) FROM tpch.sf10000.lineitem";

  private static final String CONFIGURATION =
      """
      node.environment=test
      node.bind-ip=127.0.0.1
      node.internal-address=127.0.0.1
      http-server.http.port=%1$s
      discovery.uri=http://127.0.0.1:%1$s
      plugin.dir=plugin
      """;

  private static Trino shared;

  private final int port = Child.freePort();
  private final Path driverPath;
  private final Driver driver;

  private Trino(Path driverPath) throws IOException {
    this.driverPath = driverPath;
    try (Stream<Path> jars = Files.list(driverPath)) {
      URL[] jar = {jars.findAny().orElseThrow().toUri().toURL()};
      ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
      driver = ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow();
    }
  }

  /** One server for all the tests of this JVM. They skip without the Maven profile. */
  public static synchronized Trino shared() throws IOException {
    String driverPath = System.getProperty("trino.driver");
    Assumptions.assumeTrue(driverPath != null, "This test needs -Ptrino-backend");
    if (shared == null) {
      Trino trino = new Trino(Path.of(driverPath));
      trino.start(Programs.requireUnder("SLUICE_TOOLS", "trino/opt/trino-server"));
      shared = trino;
    }
    return shared;
  }

  private void start(Path installed) throws IOException {
    Path home = Files.createTempDirectory(Path.of("target"), "trino");
    Path catalogs = Files.createDirectories(home.resolve("etc/catalog"));
    Path plugins = Files.createDirectories(home.resolve("plugin"));
    for (String name : List.of("tpch", "memory")) {
      Files.createSymbolicLink(plugins.resolve(name), installed.resolve("plugin/" + name));
      Files.writeString(catalogs.resolve(name + ".properties"), "connector.name=" + name);
    }
    Files.writeString(home.resolve("etc/config.properties"), CONFIGURATION.formatted(port));
    ProcessBuilder command =
        new ProcessBuilder(
            // This Trino needs an older Java, which is installed with it.
            Programs.requireUnder("SLUICE_TOOLS", "trino/bin/java").toString(),
            "-Xmx2g",
            "-XX:TieredStopAtLevel=1",
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=etc/config.properties",
            "-cp",
            installed.resolve("lib") + "/*",
            "io.trino.server.TrinoServer");
    Child server = Child.start(command.directory(home.toFile()));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    server.awaitOutput(Pattern.compile("SERVER STARTED"));
    await()
        .atMost(Child.PATIENCE)
        .ignoreExceptions()
        .until(() -> column("SELECT count(*) FROM region").equals(List.of("5")));
  }

  public String url() {
    return "jdbc:trino://127.0.0.1:" + port + "/tpch/tiny";
  }

  public Path driverPath() {
    return driverPath;
  }

  /** The state of each query with that text, as {@code system.runtime.queries} has it. */
  public List<String> statesOf(String sql) throws SQLException {
    return column(
        "SELECT coalesce(error_code, state) FROM system.runtime.queries WHERE query = '%s'"
            .formatted(sql));
  }

  private List<String> column(String sql) throws SQLException {
    try (Connection connection = driver.connect(url() + "?user=test", new Properties())) {
      return Peek.column(connection, sql);
    }
  }
}
