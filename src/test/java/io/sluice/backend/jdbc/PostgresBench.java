package io.sluice.backend.jdbc;

import static org.awaitility.Awaitility.await;

import io.sluice.backend.BackendSettings;
import io.sluice.backend.Results;
import io.sluice.backend.Workbench;
import io.sluice.testing.Child;
import io.sluice.testing.Peek;
import io.sluice.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a database of its own, and backends on it. */
final class PostgresBench implements BeforeEachCallback, AfterEachCallback {
  static final Database.Patience PATIENT = new Database.Patience(Child.PATIENCE, Child.PATIENCE);

  private final List<Workbench> opened = new ArrayList<>();
  private Path folder;
  String database;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    database = Postgres.shared().newDatabase();
    folder = Files.createTempDirectory(Path.of("target"), "backend");
  }

  Workbench open() {
    return open(settings(Postgres.shared().url(database), Postgres.USER), PATIENT);
  }

  Workbench open(BackendSettings.Jdbc settings, Database.Patience patience) {
    Workbench bench =
        new Workbench(
            folder.resolve("data" + opened.size()),
            Results.Limits.DEFAULT,
            results -> new JdbcBackend(settings, results, patience));
    opened.add(bench);
    return bench;
  }

  static BackendSettings.Jdbc settings(String url, String user) {
    return new BackendSettings.Jdbc(url, user, Postgres.PASSWORD, null, 8, 8);
  }

  void execute(String sql) {
    Postgres.shared().execute(database, sql);
  }

  List<String> column(String sql) {
    return Peek.column(Postgres.shared(), database, sql);
  }

  /** Waits until that many of the backend's sessions are in {@code pg_sleep}. */
  void awaitSleepers(int count) {
    await()
        .atMost(Child.PATIENCE)
        .until(() -> column("SELECT pid " + sessions("wait_event = 'PgSleep'")).size() == count);
  }

  /** A FROM clause for the backend's sessions that meet the condition. */
  String sessions(String condition) {
    return "FROM pg_stat_activity WHERE datname = '%s' AND application_name = 'sluice' AND %s"
        .formatted(database, condition);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    opened.forEach(Workbench::close);
  }
}
