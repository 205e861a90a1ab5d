package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import io.sluice.testing.SluiceJar;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;

/**
 * Queries against the jar, whose heap is 256 MB: the latency of {@code jobs.query} for {@code
 * SELECT 1} from one client, and the time to page out a large result.
 *
 * <p>Arguments: the number of timed queries (2,000), which follow as many to warm up, and of rows
 * in the large result (1,000,000).
 */
public final class QueryBenchmark {
  private static final String QUERIES = "/bigquery/v2/projects/bench/queries";

  private QueryBenchmark() {}

  public static void main(String[] args) {
    int queries = args.length > 0 ? Integer.parseInt(args[0]) : 2_000;
    long rows = args.length > 1 ? Long.parseLong(args[1]) : 1_000_000;
    ProcessBuilder serve = SluiceJar.command("serve", "--ephemeral", "--listen=127.0.0.1:0");
    serve.command().add(1, "-Xmx256m");
    try (SluiceJar sluice = SluiceJar.start(serve)) {
      selectOne(sluice.api(), queries);
      double[] millis = selectOne(sluice.api(), queries);
      System.out.printf(
          "SELECT 1, %,d times: median %.2f ms, 99th percentile %.2f ms%n",
          queries, millis[queries / 2], millis[queries * 99 / 100]);
      pageOut(sluice.api(), rows);
      sluice.child().terminate();
    }
  }

  /** The time of each query, sorted. */
  private static double[] selectOne(Api api, int times) {
    double[] millis = new double[times];
    for (int i = 0; i < times; i++) {
      long start = System.nanoTime();
      Api.Answer answer = api.post(QUERIES, "{'query':'SELECT 1'}");
      millis[i] = (System.nanoTime() - start) / 1e6;
      assertThat(answer.ok().at("/rows/0/f/0/v").asString()).isEqualTo("1");
    }
    Arrays.sort(millis);
    return millis;
  }

  private static void pageOut(Api api, long rows) {
    String sql =
        "SELECT n, CAST(n AS STRING) AS text, n / 7 AS ratio, TIMESTAMP_SECONDS(n) AS moment"
            + " FROM UNNEST(GENERATE_ARRAY(1, %s)) n ORDER BY n".formatted(rows);
    long start = System.nanoTime();
    JsonNode job = api.post(QUERIES, "{'query':'%s','maxResults':0}".formatted(sql)).ok();
    String results = QUERIES + "/" + job.at("/jobReference/jobId").asString();
    while (!job.get("jobComplete").asBoolean()) {
      job = api.get(results + "?maxResults=0").ok();
    }
    long ran = System.nanoTime();

    long read = 0;
    long bytes = 0;
    int pages = 0;
    String token = "";
    do {
      Api.Answer answer = api.get(results + "?pageToken=" + token);
      JsonNode page = answer.ok();
      for (JsonNode row : page.path("rows")) {
        if (row.at("/f/0/v").asLong() != ++read) {
          throw new AssertionError("Row " + read + " is " + row);
        }
      }
      pages++;
      bytes += answer.body().length();
      token = page.path("pageToken").asString();
    } while (!token.isEmpty());
    assertThat(read).isEqualTo(rows);
    System.out.printf(
        "%,d rows of 4 columns: ran in %.1f s; %,d pages and %.0f MB read and parsed in %.1f s%n",
        rows, (ran - start) / 1e9, pages, bytes / 1e6, (System.nanoTime() - ran) / 1e9);
  }
}
