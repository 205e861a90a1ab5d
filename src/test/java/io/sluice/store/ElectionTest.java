package io.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Leader;
import io.sluice.model.Refusal;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import io.sluice.testing.Stores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ElectionTest {
  private static final Leader FIRST = new Leader("10.0.0.1:9470", "a certificate");

  @TempDir Path home;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
  }

  @Test
  void oneLeadsAndTheOtherFindsItAndTakesOverWhenItLeaves() {
    Election first = join(Stores.postgresOf(home));
    Election second = join(Stores.postgresOf(home));
    assertThat(second.leader()).isEmpty();

    Store store = lead(first);
    assertThat(second.leader()).isEmpty();
    first.announce(FIRST);
    store.commit(List.of(), new Store.Checkpoint(12, 34));

    assertThat(second.tryToLead()).isEmpty();
    assertThat(second.leader()).contains(FIRST);
    store.close();
    assertThat(lead(second).checkpoint()).isEqualTo(new Store.Checkpoint(12, 34));
    assertThat(first.tryToLead()).isEmpty();
  }

  @Test
  void deploymentsInDifferentSchemasEachHaveALeader() {
    lead(join(Stores.postgresOf(home)));

    assertThat(join(Stores.postgresOf(home.resolve("other"))).tryToLead().map(this::own))
        .isPresent();
  }

  @Test
  void aLeaderWhoseLockIsGoneIsFencedBeforeItNotices() throws SQLException {
    Store deposed = lead(join(Stores.postgresOf(home)));
    execute("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'");

    Store next = lead(join(Stores.postgresOf(home)));

    assertThatThrownBy(() -> deposed.commit(List.of(), new Store.Checkpoint(1, 1)))
        .hasMessageContaining("another instance has taken the lead");
    assertThat(next.checkpoint()).isEqualTo(new Store.Checkpoint(0, 0));
  }

  @Test
  void aCommitThatAnEarlierLeaderLeftOpenIsRolledBack() throws SQLException {
    lead(join(Stores.postgresOf(home))).close();
    Connection frozen = own(connect());
    frozen.setAutoCommit(false);
    own(frozen.createStatement()).execute("UPDATE checkpoint SET time = 99");

    assertThat(lead(join(Stores.postgresOf(home))).checkpoint().time()).isZero();
    assertThatThrownBy(frozen::commit).isInstanceOf(SQLException.class);
  }

  @Test
  void commitsAreDurableEvenIfTheDatabaseIsSetUpOtherwise() throws SQLException {
    String database = Postgres.shared().newDatabase();
    Postgres.shared()
        .execute(database, "ALTER DATABASE " + database + " SET synchronous_commit = off");

    Session session = own(new Session(new PostgresServer(settings(database)).connect()));

    assertThat(session.number("SELECT (current_setting('synchronous_commit') = 'on')::int"))
        .isOne();
  }

  @Test
  void theDatabasesOwnTimeoutsDoNotEndATerm() throws SQLException {
    String database = Postgres.shared().newDatabase();
    Postgres.shared()
        .execute(
            database,
            "ALTER DATABASE %1$s SET lock_timeout = 1; ALTER DATABASE %1$s SET statement_timeout = 500"
                .formatted(database));
    Store store = lead(join(settings(database)));
    Connection other = own(Postgres.shared().connect(database));
    Statement holder = own(other.createStatement());
    holder.execute("SET statement_timeout = 0; SET lock_timeout = 0");
    other.setAutoCommit(false);
    holder.execute("LOCK checkpoint");

    var commit =
        CompletableFuture.runAsync(
            () -> store.commit(List.of(), new Store.Checkpoint(1, 2)), Thread::startVirtualThread);
    holder.execute("SELECT pg_sleep(1)");
    other.commit();
    commit.join();

    assertThat(store.checkpoint()).isEqualTo(new Store.Checkpoint(1, 2));
  }

  @Test
  void aDatabaseThatCannotHoldEveryCharacterIsRefused() {
    Postgres.shared()
        .execute("postgres", "CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");

    assertThatThrownBy(join(settings("latin"))::tryToLead)
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("encoding is LATIN1, and must be UTF8");
  }

  @Test
  void aSchemaThatDoesNotExistIsRefused() {
    assertThatThrownBy(join(settings("postgres?currentSchema=misspelt"))::tryToLead)
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("names no schema");
  }

  @Test
  void theJobsOfAnSqliteStoreAreNotLeftBehindUnnoticed() {
    Store.open(Stores.defaultsIn(home)).close();

    assertThatThrownBy(() -> new Election(Stores.defaultsIn(home), settings("postgres")))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("holds the SQLite store " + home.resolve("sluice.db"));
  }

  private static PostgresSettings settings(String database) {
    return new PostgresSettings(
        Postgres.shared().url(database), Postgres.USER, Postgres.PASSWORD, Child.PATIENCE);
  }

  private Election join(PostgresSettings postgres) {
    return own(new Election(Stores.defaultsIn(home.resolve("data" + opened.size())), postgres));
  }

  private Store lead(Election election) {
    return own(Stores.awaitLead(election));
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(Stores.postgresOf(home).url());
  }

  private void execute(String sql) throws SQLException {
    own(own(connect()).createStatement()).execute(sql);
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }
}
