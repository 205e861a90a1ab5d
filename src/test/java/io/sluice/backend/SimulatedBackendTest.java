package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.JobError;
import io.sluice.model.Labels;
import io.sluice.model.QuerySpec;
import io.sluice.model.Refusal;
import io.sluice.model.TableId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedBackendTest {
  private static final QuerySpec ANYTHING =
      new QuerySpec("not ( SQL", List.of(), null, new TableId(Workbench.PROJECT, "d", "t"), true);

  @TempDir Path data;
  private Workbench bench;

  @BeforeEach
  void open() {
    bench = new Workbench(data, new BackendSettings.Simulated(Duration.ofHours(1)));
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private static Labels hold(String millis) {
    return Labels.of(Map.of("sluice_hold_ms", millis));
  }

  @Test
  void acceptsAnyQueryUnderNoLimit() {
    assertThat(bench.backend.plan(Workbench.PROJECT, ANYTHING, Labels.NONE))
        .isEqualTo(new Backend.Plan("SELECT", true, false, List.of()));
    assertThat(bench.limits).containsExactly(Integer.MAX_VALUE);
  }

  @Test
  void holdsAJobForItsLabelOrElseTheConfiguredTimeOrUntilCancelled() {
    Workbench.Started held = bench.start(ANYTHING, Labels.NONE);
    assertThat(bench.start(ANYTHING, hold("1")).end()).isEmpty();
    assertThat(held.execution().outcome()).isNotDone();
    held.execution().cancel();
    assertThat(held.end()).map(JobError::reason).hasValue("stopped");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "1.5", "2s", "86400001", "99999999999999999999"})
  void refusesABadHold(String millis) {
    assertThatThrownBy(() -> bench.backend.plan(Workbench.PROJECT, ANYTHING, hold(millis)))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith("Invalid label sluice_hold_ms \"" + millis + "\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(WITH a AS (SELECT 1) SELECT * FROM a) | SELECT",
        "'\uFEFF-- delete\r\n# drop\n/* merge */ insert INTO t VALUES (1)' | INSERT",
        "create or replace temp table t (a INT64) | CREATE_TABLE",
        "DROP MATERIALIZED VIEW v | DROP_MATERIALIZED_VIEW",
        "TRUNCATE TABLE t | TRUNCATE_TABLE",
        "DECLARE x INT64; SELECT x | SCRIPT",
        "'' | SELECT"
      })
  void guessesTheStatementType(String sql, String type) {
    assertThat(bench.plan(sql).statementType()).isEqualTo(type);
  }
}
