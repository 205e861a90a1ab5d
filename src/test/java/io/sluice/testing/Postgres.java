package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real PostgreSQL server on loopback, with its data in a temporary folder. */
public final class Postgres implements AutoCloseable {
  /** The superuser. */
  public static final String USER = "sluice";

  public static final String PASSWORD = "test-only-Passw0rd";

  private static final Pattern READY = Pattern.compile("ready to accept connections");
  private static Postgres shared;

  private final Path home;
  private final List<String> settings;
  private final int port = Child.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private Child server;

  private Postgres(Path home, List<String> settings) {
    this.home = home;
    this.settings = settings;
  }

  /** One server for all the tests of this JVM that leave it running. It does not flush to disk. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = start("fsync=off");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** A server of the caller's own, with PostgreSQL's defaults but for each {@code name=value}. */
  public static Postgres start(String... settings) {
    Path initdb = program("initdb");
    try {
      Path home = Files.createTempDirectory("sluice-postgres");
      Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
      Path password = Files.writeString(home.resolve("password"), PASSWORD);
      Postgres postgres = new Postgres(home, List.of(settings));
      List<String> options =
          List.of(
              "--pgdata=data",
              "--username=" + USER,
              "--pwfile=" + password,
              "--auth=scram-sha-256",
              "--encoding=UTF8",
              "--locale=C.UTF-8",
              "--no-sync");
      try (Child init = Child.start(unprivileged(initdb, options).directory(home.toFile()))) {
        assertThat(init.awaitExit()).as(init.output()).isZero();
      }
      postgres.startAgain();
      return postgres;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One of PostgreSQL's programs. Debian keeps them off the PATH, in a folder for each version. */
  public static Path program(String name) {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Programs.require(
        name,
        Stream.ofNullable(versions)
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"))
            .toList());
  }

  /** A command that runs as {@code nobody} if we are root, whom PostgreSQL and PgBouncer refuse. */
  public static ProcessBuilder unprivileged(Path program, List<String> arguments) {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    command.add(program.toString());
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  public int port() {
    return port;
  }

  /** Makes an empty database, and returns its name. */
  public String newDatabase() {
    String name = "db" + databases.incrementAndGet();
    execute("postgres", "CREATE DATABASE " + name);
    return name;
  }

  /** The JDBC URL of a database, without credentials. */
  public String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  public String urlWithCredentials(String database) {
    return url(database) + "?user=" + USER + "&password=" + PASSWORD;
  }

  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(urlWithCredentials(database));
  }

  public void execute(String database, String sql) {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A fast shutdown, as for an upgrade: sessions are ended and their transactions rolled back. */
  public void stop() {
    end("INT");
  }

  /** An immediate shutdown, after which the server must recover from its log. */
  public void crash() {
    end("QUIT");
  }

  private void end(String signal) {
    if (server.process().isAlive()) {
      server.signal(signal);
      server.awaitExit();
    }
    server.close();
  }

  /** Starts the stopped server on the same port, and waits until it takes connections. */
  public void startAgain() {
    List<String> arguments = new ArrayList<>(List.of("-D", "data", "-h", "127.0.0.1", "-k", ""));
    arguments.addAll(List.of("-p", Integer.toString(port)));
    settings.forEach(setting -> arguments.addAll(List.of("-c", setting)));
    server = Child.start(unprivileged(program("postgres"), arguments).directory(home.toFile()));
    server.awaitOutput(READY);
  }

  @Override
  public void close() {
    crash();
    Folders.delete(home);
  }
}
