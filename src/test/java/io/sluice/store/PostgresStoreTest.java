package io.sluice.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.JobKey;
import io.sluice.testing.Stores;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Stores.OnPostgres.class)
class PostgresStoreTest extends StoreTest {
  /** Rows and index entries as PostgreSQL itself counts them, once freed space is left out. */
  @Override
  long storedBytes() throws SQLException {
    try (Connection connection = Stores.connect(data);
        Statement statement = connection.createStatement()) {
      statement.execute("VACUUM FULL finished_jobs");
    }
    return Long.parseLong(rows("SELECT pg_total_relation_size('finished_jobs')").get(0));
  }

  @Test
  void theSizeOfTheHistorySurvivesAChangeOfLeaderAndReturnsToNothing() throws SQLException {
    finish(10, 0);
    store.prune(0, 1000);
    long ofTen = historyBytes();
    finish(10, 0);
    store.close();
    open();

    store.prune(0, 1000);
    assertThat(historyBytes()).isEqualTo(2 * ofTen + 10);
    store.prune(Duration.ofDays(31).toMillis(), 1000);
    assertThat(historyBytes()).isZero();
  }

  @Test
  void aLookUpOutlivesItsConnection() throws SQLException {
    List<JobKey> jobs = finish(1, 0);
    store.findFinished(jobs);
    commit();

    assertThat(
            rows(
                """
                SELECT pg_terminate_backend(pid, 60000) FROM (SELECT pid FROM pg_stat_activity
                  WHERE application_name = 'sluice-store' ORDER BY backend_start DESC LIMIT 1) AS reader\
                """))
        .containsExactly("t");

    assertThat(store.findFinished(jobs)).containsOnlyKeys(jobs);
    store.confirmLead();
  }

  private long historyBytes() throws SQLException {
    return Long.parseLong(rows("SELECT history_bytes FROM checkpoint").get(0));
  }
}
