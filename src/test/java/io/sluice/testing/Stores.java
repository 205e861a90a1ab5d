package io.sluice.testing;

import static org.awaitility.Awaitility.await;

import io.sluice.store.Election;
import io.sluice.store.PostgresSettings;
import io.sluice.store.Store;
import io.sluice.store.StoreSettings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens the store that belongs to a test's data folder: SQLite, or PostgreSQL if it asks. */
public final class Stores {
  private static final Map<Path, String> SCHEMAS = new ConcurrentHashMap<>();
  private static volatile boolean onPostgres;

  /** Puts the stores of a test class, and of the classes nested in it, on PostgreSQL. */
  public static final class OnPostgres implements BeforeAllCallback, AfterAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      Postgres.shared();
      onPostgres = true;
    }

    @Override
    public void afterAll(ExtensionContext context) {
      onPostgres = false;
    }
  }

  private Stores() {}

  public static StoreSettings defaultsIn(Path data) {
    return new StoreSettings(
        data, StoreSettings.DEFAULT_RETENTION, StoreSettings.DEFAULT_MAX_BYTES);
  }

  public static Store open(Path data) {
    return open(defaultsIn(data));
  }

  public static Store open(StoreSettings settings) {
    if (!onPostgres) {
      return Store.open(settings);
    }
    Election election = new Election(settings, postgresOf(settings.data()));
    try {
      return around(
          awaitLead(election),
          method -> {},
          method -> {
            if (method.equals("close")) {
              election.close();
            }
          });
    } catch (RuntimeException e) {
      election.close();
      throw e;
    }
  }

  /** The last holder's session ends a moment after it has closed the store. */
  public static Store awaitLead(Election election) {
    return await()
        .atMost(Child.PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .until(election::tryToLead, Optional::isPresent)
        .orElseThrow();
  }

  /** A schema of its own for each folder. Its leader is not deposed however slow the machine is. */
  public static PostgresSettings postgresOf(Path data) {
    return new PostgresSettings(postgresUrl(data), null, null, Child.PATIENCE);
  }

  /** For looking at the tables behind the store's back. */
  public static Connection connect(Path data) throws SQLException {
    return DriverManager.getConnection(
        onPostgres ? postgresUrl(data) : "jdbc:sqlite:" + data.resolve("sluice.db"));
  }

  private static String postgresUrl(Path data) {
    String schema = SCHEMAS.computeIfAbsent(data, _ -> newSchema());
    return Postgres.shared().urlWithCredentials("postgres") + "&currentSchema=" + schema;
  }

  private static String newSchema() {
    String name = "store_" + UUID.randomUUID().toString().replace("-", "");
    Postgres.shared().execute("postgres", "CREATE SCHEMA " + name);
    return name;
  }

  /** The same store, with something done around each call. Each is given the method's name. */
  public static Store around(Store store, Consumer<String> before, Consumer<String> after) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              before.accept(method.getName());
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                after.accept(method.getName());
              }
            });
  }
}
