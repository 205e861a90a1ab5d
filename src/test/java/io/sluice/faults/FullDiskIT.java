package io.sluice.faults;

import static io.sluice.faults.SmallDisk.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The jar with its data folder on a disk that really fills. */
class FullDiskIT {
  private static final String CONFIGURATION =
      Tenant.CONFIGURATION + "backend: {memory_limit: 64MB}\n";
  private static final String GRID =
      " FROM UNNEST(GENERATE_ARRAY(1, 5000)) a, UNNEST(GENERATE_ARRAY(1, 5000)) b";
  private static final String LARGE_RESULT = "SELECT REPEAT('x', 1000 + MOD(a + b, 2))" + GRID;
  private static final String LARGE_SPILL =
      "SELECT COUNT(*) FROM (SELECT DISTINCT a, b" + GRID + ")";
  private static final String PADDING = " -- " + "x".repeat(1_000_000);

  @TempDir Path home;
  private SmallDisk disk;

  @BeforeEach
  void mount() throws IOException {
    disk = SmallDisk.mount(home.resolve("data"), 300 * MIB);
  }

  @AfterEach
  void unmount() {
    if (disk != null) {
      disk.close();
    }
  }

  @Test
  void sluiceLeavesItselfRoomToFinishJobsAndTakesMoreOnceHistoryHasGone() throws IOException {
    Line line;
    List<String> accepted = new ArrayList<>();
    try (SluiceJar sluice = start("")) {
      line = line(sluice);
      line.select("SELECT COUNT(*) FROM " + line.view("JOBS"));
      for (String sql : List.of(LARGE_RESULT, LARGE_SPILL)) {
        assertThat(outcomeOf(line, sql)).contains("resourcesExceeded", "disk");
      }
      accepted.add(Sighting.ofLease(line.post(line.leases(), "{'ttlMs': 3600000}")).id());

      submitUntilRefused(line, "SELECT 1" + PADDING, accepted);
      // The copy for the views would need about as much again as the store has just taken.
      assertThat(outcomeOf(line, "SELECT COUNT(*) FROM " + line.view("JOBS"))).contains("disk");
      submitUntilRefused(line, "DROP RESERVATION IF EXISTS `big.region-eu.r`" + PADDING, accepted);

      assertThat(disk.freeBytes()).isGreaterThan(48 * MIB);
      line.post(line.leases() + "/" + accepted.get(0) + "/finish", "");
    }
    try (SluiceJar sluice = start("")) {
      Line again = line(sluice);
      accepted.forEach(id -> again.get(again.leases() + "/" + id));
      assertThat(sluice.api().post(again.leases(), "").body()).contains("disk is nearly full");
    }
    try (SluiceJar sluice = start("history_retention: 1s")) {
      String leases = line.leases();
      await().atMost(Child.PATIENCE).until(() -> sluice.api().post(leases, "").status() == 200);
    }
  }

  @Test
  void nothingAcknowledgedIsLostWhenSomeoneElseFillsIt() throws IOException {
    List<String> large;
    try (SluiceJar sluice = start("")) {
      large = queueLargeQueries(line(sluice));
      // An orderly stop gives back the log's space, in which these could otherwise end.
      assertThat(sluice.child().terminate()).isZero();
    }
    try (Crowd crowd = new Crowd(1, "aborted", "resourcesExceeded", "quotaExceeded")) {
      try (SluiceJar sluice = start("")) {
        crowd.setToWork(sluice.api());
        crowd.awaitAnswers(200);
        disk.fillUpTo(0);
        crowd.awaitAnswers(100);

        // Ending a job writes it once more, so these need more than the store's files hold.
        Line line = line(sluice);
        assertThatThrownBy(
                () -> large.forEach(id -> line.post(line.jobs() + "/" + id + "/cancel", "")))
            .isInstanceOf(Line.Unanswered.class);
        assertThat(sluice.child().awaitExit()).isEqualTo(1);
        assertThat(sluice.child().output()).contains("disk is full").doesNotContain("\tat ");
        crowd.rest();
      }
      disk.fillUpTo(0);
      try (SluiceJar sluice = start("")) {
        Line line = line(sluice);
        line.post(line.leases() + "/holder/renew", "");
        assertThat(sluice.api().post(line.leases(), "").body()).contains("disk is nearly full");

        disk.clear();
        await()
            .atMost(Child.PATIENCE)
            .until(() -> sluice.api().post(line.leases(), "").status() == 200);
        crowd.audit(sluice.api());
      }
    }
  }

  @Test
  void itStartsOnADiskThatFilledWhileItWasStopped() throws IOException {
    try (SluiceJar sluice = start("")) {
      line(sluice).post(line(sluice).leases(), "{'jobId': 'holder'}");
      assertThat(sluice.child().terminate()).isZero();
    }
    disk.fillUpTo(0);
    try (SluiceJar sluice = start("")) {
      JsonNode lease = line(sluice).post(line(sluice).leases() + "/holder/finish", "");
      assertThat(lease.required("endReason").asString()).isEqualTo("succeeded");
    }
  }

  /** In a pool of their own, whose two places are taken. */
  private static List<String> queueLargeQueries(Line line) {
    line.post(line.leases(), "{'jobId': 'holder', 'location': 'EU', 'ttlMs': 3600000}");
    line.post(line.leases(), "{'location': 'EU', 'ttlMs': 3600000}");
    return Stream.generate(() -> submit(line, "SELECT 1" + PADDING)).limit(10).toList();
  }

  private static void submitUntilRefused(Line line, String sql, List<String> accepted) {
    assertThatThrownBy(() -> Stream.generate(() -> submit(line, sql)).forEach(accepted::add))
        .isInstanceOf(Line.Refused.class)
        .hasMessageContaining("disk is nearly full");
  }

  private static String submit(Line line, String sql) {
    String body =
        "{'jobReference': {'location': 'EU'}, 'configuration': {'query': {'query': %s, 'useLegacySql': false}}}";
    return Sighting.ofJob(line.post(line.jobs(), body.formatted(Line.json(sql)))).id();
  }

  private static String outcomeOf(Line line, String sql) {
    String body =
        "{'query': %s, 'useLegacySql': false, 'timeoutMs': 60000}".formatted(Line.json(sql));
    return line.api().post(line.queries(), body).body();
  }

  private static Line line(SluiceJar sluice) {
    return new Line(sluice.api(), "big", "US", Set.of("quotaExceeded"));
  }

  private SluiceJar start(String more) throws IOException {
    return SluiceJar.start(ShortLived.serve(home, CONFIGURATION + more));
  }
}
