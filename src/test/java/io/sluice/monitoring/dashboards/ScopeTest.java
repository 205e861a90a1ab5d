package io.sluice.monitoring.dashboards;

import static io.sluice.monitoring.dashboards.Scope.TOTAL;

import io.sluice.monitoring.Promtool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The values that the dashboards' queries give, as Prometheus's own evaluator computes them. */
class ScopeTest {
  private static final Scope JOB = new Scope("job='q'");

  @TempDir Path folder;
  private final ObjectNode scenario = Json.of("interval: 1m");

  @Test
  void whatTwoInstancesBothReportCountsOnce() throws IOException {
    given("pending_jobs{instance='a', pool='one'}", "3x60");
    given("pending_jobs{instance='b', pool='one'}", "3x60");
    given("pending_jobs{instance='a', pool='two'}", "4x60");

    expect(JOB.sum(TOTAL, "pending_jobs"), 7);
  }

  @Test
  void aRangeCountsWhatACounterWasBornWithButNothingOlder() throws IOException {
    given("jobs_rejected_total{pool='old'}", "50x44 52x15");
    given("jobs_rejected_total{pool='born'}", "_x40 1x9 5x10");
    given("jobs_rejected_total{pool='gone'}", "_x35 10x9 stale");
    given("jobs_rejected_total{pool='missed-scrape'}", "900x29 stale 900x29");

    expect(JOB.inRange(TOTAL, "jobs_rejected_total"), 2 + 5 + 10);
  }

  @Test
  void ofAHundredPoolsTheTenBusiestOverTheRangeAreDrawn() throws IOException {
    IntStream.range(0, 90).forEach(i -> given("pending_jobs{pool='calm" + i + "'}", "2x60"));
    IntStream.range(0, 10).forEach(i -> given("pending_jobs{pool='busy" + i + "'}", "90x49 1x10"));

    expect("sum(" + Scope.topTen(JOB.sum("pool", "pending_jobs")) + ")", 10);
  }

  @Test
  void idlePoolsDoNotFillTheTopTen() throws IOException {
    given("pending_jobs{pool='idle'}", "0x60");
    given("pending_jobs{pool='busy-earlier'}", "5x49 0x10");

    expect("count(" + Scope.topTen(JOB.sum("pool", "pending_jobs")) + ")", 1);
  }

  private void given(String metric, String values) {
    scenario
        .withArray("input_series")
        .addObject()
        .put("series", JOB.select(metric))
        .put("values", values);
  }

  /** At minute 60, on a dashboard that shows the last 30 minutes. */
  private void expect(String query, int value) throws IOException {
    scenario
        .withArray("promql_expr_test")
        .add(
            Json.of("{eval_time: 60m, exp_samples: [{value: " + value + "}]}")
                .put("expr", query.replace("$__range", "30m").replace("$__interval", "1m")));
    ObjectNode file = Json.of("{}");
    file.putArray("tests").add(scenario);
    Promtool.passes(
        List.of(Files.writeString(folder.resolve("case.json"), Json.text(file))), "test", "rules");
  }
}
