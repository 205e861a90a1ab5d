package io.sluice.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.model.Column;
import io.sluice.model.Refusal;
import io.sluice.model.ResultPage;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
  private static final List<Column> SCHEMA =
      List.of(new Column("n", SqlType.Scalar.INT64), new Column("text", SqlType.Scalar.STRING));
  private static final Results.Limits SMALL =
      new Results.Limits(Duration.ofHours(24), 2_000_000, 3_500_000, 0);

  @TempDir Path data;
  private final ManualTime time = new ManualTime();
  private Results results;

  @BeforeEach
  void open() {
    results = open(data, Results.Limits.DEFAULT);
  }

  @AfterEach
  void close() {
    results.close();
  }

  private Results open(Path folder, Results.Limits limits) {
    return Results.open(folder, () -> Instant.ofEpochMilli(time.wallMillis()), limits);
  }

  private void reopen(Results.Limits limits) {
    results.close();
    results = open(data, limits);
  }

  /** About 100 bytes. */
  private static List<SqlValue> row(long n) {
    return List.of(new SqlValue.Scalar("" + n), new SqlValue.Scalar("x".repeat(85)));
  }

  private ResultWriter begin(UUID id, int rows) {
    ResultWriter writer = results.write(id, SCHEMA);
    IntStream.range(0, rows).forEach(n -> writer.add(row(n)));
    return writer;
  }

  private UUID store(int rows) {
    UUID id = UUID.randomUUID();
    try (ResultWriter writer = results.write(id, SCHEMA)) {
      IntStream.range(0, rows).forEach(n -> writer.add(row(n)));
      writer.commit();
    }
    return id;
  }

  private boolean has(UUID id) {
    return results.page(id, 0, 0).isPresent();
  }

  private static List<UUID> filesIn(Path folder) throws IOException {
    return new ResultFiles(folder.resolve("results")).ids();
  }

  @Test
  void anyRangeOfRowsCanBeReadAfterARestart() {
    UUID id = store(20_000);
    reopen(Results.Limits.DEFAULT);
    Random random = new Random(4);
    for (int i = 0; i < 60; i++) {
      int first = random.nextInt(21_000);
      int count = random.nextInt(6000);
      List<List<SqlValue>> expected =
          IntStream.range(first, Math.min(first + count, 20_000))
              .mapToObj(ResultsTest::row)
              .toList();
      assertThat(results.page(id, first, count))
          .hasValue(new ResultPage(SCHEMA, 20_000, first, expected));
    }
  }

  @Test
  void noRowsAskedForGivesSchemaAndTotal() {
    assertThat(results.page(store(3), 0, 0)).hasValue(new ResultPage(SCHEMA, 3, 0, List.of()));
    assertThat(results.page(store(0), 0, 9)).hasValue(new ResultPage(SCHEMA, 0, 0, List.of()));
    assertThat(results.page(UUID.randomUUID(), 0, 0)).isEmpty();
  }

  @Test
  void aPageEndsNearItsWeight() {
    ResultPage page = results.page(store(120_000), 0, Integer.MAX_VALUE).orElseThrow();
    assertThat((long) page.rows().size())
        .isBetween(Results.PAGE_WEIGHT / 170, Results.PAGE_WEIGHT / 100);
  }

  @Test
  void aRowLargerThanAPageIsStillGiven() {
    UUID id = UUID.randomUUID();
    List<SqlValue> huge = List.of(SqlValue.NULL, new SqlValue.Scalar("é".repeat(11_000_000)));
    try (ResultWriter writer = results.write(id, SCHEMA)) {
      writer.add(huge);
      writer.add(huge);
      writer.commit();
    }
    assertThat(results.page(id, 0, 2).orElseThrow().rows().size()).isOne();
    assertThat(results.page(id, 1, 2).orElseThrow().rows().equals(List.of(huge))).isTrue();
  }

  @Test
  void arraysFollowBigQuerysRulesForNull() {
    UUID id = UUID.randomUUID();
    List<Column> schema = List.of(new Column("xs", new SqlType.Array(SqlType.Scalar.INT64)));
    try (ResultWriter writer = results.write(id, schema)) {
      writer.add(List.of(SqlValue.NULL));
      writer.commit();
    }
    assertThat(results.page(id, 0, 1).orElseThrow().rows())
        .map(Workbench::show)
        .containsExactly("[]");
    try (ResultWriter writer = results.write(UUID.randomUUID(), schema)) {
      assertThatThrownBy(() -> writer.add(List.of(new SqlValue.Array(List.of(SqlValue.NULL)))))
          .hasMessage("Array cannot have a null element; error in writing field xs");
    }
  }

  @Test
  void aResultIsInvisibleUntilCommittedAndLeavesNothingIfAbandoned() throws IOException {
    UUID id = UUID.randomUUID();
    ResultWriter writer = begin(id, 10_000);
    assertThat(has(id)).isFalse();
    assertThat(filesIn(data)).containsExactly(id);
    writer.close();
    assertThat(filesIn(data)).isEmpty();
  }

  @Test
  void aCrashKeepsWhatWasCommittedAndClearsTheRest(@TempDir Path afterCrash) throws IOException {
    UUID large = store(10_000);
    UUID small = store(1);
    ResultWriter interrupted = begin(UUID.randomUUID(), 10_000);
    Path copy = Files.createDirectory(afterCrash.resolve("results"));
    try (Stream<Path> files = Files.list(data.resolve("results"))) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    interrupted.close();
    try (Results recovered = open(afterCrash, SMALL)) {
      assertThat(recovered.page(large, 0, 1).orElseThrow().rows()).containsExactly(row(0));
      assertThat(recovered.page(small, 0, 1).orElseThrow().rows()).containsExactly(row(0));
      assertThat(filesIn(afterCrash)).containsExactly(large);
    }
  }

  @Test
  void aQueryRunAgainReplacesItsResult() throws IOException {
    UUID id = store(10_000);
    try (ResultWriter writer = begin(id, 2)) {
      writer.commit();
    }
    assertThat(results.page(id, 0, 9).orElseThrow().rows()).containsExactly(row(0), row(1));
    assertThat(filesIn(data)).isEmpty();
  }

  @Test
  void resultsGoAfterADay() throws IOException {
    UUID old = store(10_000);
    time.advance(Duration.ofHours(24).minusMillis(1));
    UUID recent = store(10_000);
    assertThat(has(old)).isTrue();
    time.advance(Duration.ofMillis(1));
    assertThat(has(old)).isFalse();
    results.sweep();
    assertThat(filesIn(data)).containsExactly(recent);
  }

  @Test
  void theOldestMakeRoomAlsoAfterARestart() {
    reopen(SMALL);
    List<UUID> ids = new ArrayList<>(List.of(store(10_000), store(10_000), store(10_000)));
    reopen(SMALL);
    ids.add(store(10_000));
    assertThat(ids).map(this::has).containsExactly(false, true, true, true);
  }

  @Test
  void aResultPastItsLimitFailsAndGivesBackItsSpace() {
    reopen(SMALL);
    UUID earlier = store(10_000);
    for (int i = 0; i < 3; i++) {
      assertThatThrownBy(() -> store(30_000))
          .isInstanceOfSatisfying(
              QueryFailure.class,
              e -> assertThat(e.error().reason()).isEqualTo("responseTooLarge"));
    }
    assertThat(has(earlier)).isTrue();
  }

  @Test
  void theStoresRoomIsNeverTakenAndNothingIsRemovedInVain() {
    UUID earlier = store(1);
    reopen(new Results.Limits(Duration.ofHours(1), 1 << 20, 1 << 20, Long.MAX_VALUE / 2));
    assertThatThrownBy(() -> store(1)).hasMessageContaining("no disk space");
    assertThat(has(earlier)).isTrue();
  }

  @Test
  void aNewerFormatIsRefusedByName() throws SQLException {
    results.close();
    try (Connection index =
            DriverManager.getConnection("jdbc:sqlite:" + data.resolve("results/index.db"));
        Statement statement = index.createStatement()) {
      statement.execute("PRAGMA user_version = 2");
    }
    assertThatThrownBy(() -> open(data, SMALL))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("a newer Sluice wrote them, in format 2");
  }
}
