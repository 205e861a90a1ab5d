package io.sluice.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.store.Election;
import io.sluice.store.PostgresSettings;
import io.sluice.testing.Child;
import io.sluice.testing.Stores;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SilentStoreTest {
  @TempDir Path data;

  @Test
  void closingEndsAPullThatTheStoreDoesNotAnswerAndLeavesTheFileToTheNextTerm()
      throws SQLException {
    String url = Stores.postgresOf(data).url() + "&socketTimeout=0";
    var postgres = new PostgresSettings(url, null, null, Child.PATIENCE);
    try (Election election = new Election(Stores.defaultsIn(data), postgres);
        Connection other = DriverManager.getConnection(url);
        Statement blocker = other.createStatement()) {
      Stores.awaitLead(election).close();
      other.setAutoCommit(false);
      blocker.execute("LOCK finished_jobs");
      History history = history(election);
      var stuck =
          CompletableFuture.runAsync(
              () -> history.await(Child.PATIENCE.multipliedBy(10)), Thread::startVirtualThread);
      await().atMost(Child.PATIENCE).until(() -> isWaitedFor(blocker));

      history.close();

      await().atMost(Child.PATIENCE).until(stuck::isDone);
      assertThatThrownBy(stuck::join).hasMessageContaining("cannot be read now");
      other.rollback();
      try (History next = history(election)) {
        assertThat(next.await(Child.PATIENCE).moment().now()).isPositive();
      }
    }
  }

  private History history(Election election) {
    return new History(data, 128_000_000, election::feed, InstantSource.system());
  }

  private static boolean isWaitedFor(Statement blocker) throws SQLException {
    try (ResultSet waiting =
        blocker.executeQuery(
            "SELECT 1 FROM pg_locks WHERE relation = 'finished_jobs'::regclass AND NOT granted")) {
      return waiting.next();
    }
  }
}
