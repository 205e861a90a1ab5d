package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.model.QuerySpec;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One jar with a heap of 256 MB meets each limit from both sides, and goes on. */
class LimitsIT {
  private static final String QUERIES = "/bigquery/v2/projects/alpha/queries";
  private static final String GZIP = "Content-Encoding: gzip";
  private static final byte[] NOTHING = {};
  private static final int CONNECTIONS = 15_000;

  private static SluiceJar jar;
  private static Caller caller;

  @BeforeAll
  static void start(@TempDir Path home) {
    ProcessBuilder serve =
        SluiceJar.serveCommand(
            home,
            """
            limits: {max_connections: %s, client_timeout: 2m}
            reservations:
              - {id: "admin:US.one", target_job_concurrency: 1, assignees: [projects/busy]}
            """
                .formatted(CONNECTIONS),
            0);
    serve.command().addAll(1, List.of("-Xmx256m", "-Xss256k", "-XX:+ExitOnOutOfMemoryError"));
    jar = SluiceJar.start(serve);
    caller = new Caller(jar.url(), null);
  }

  @AfterEach
  void theServiceGoesOn() {
    assertThat(jar.child().output()).doesNotContain("ERROR", "OutOfMemory");
    caller.post("/api/v1/projects/bystander/leases", "{}").ok();
  }

  @AfterAll
  static void stop() {
    jar.close();
  }

  /** The small stacks stand for the large frames of code that is only half compiled. */
  @Test
  void queriesNestedTwoHundredDeep() {
    IntFunction<String> nested =
        levels ->
            "{'query': 'SELECT %s1%s', 'useLegacySql': false, 'timeoutMs': 60000}"
                .formatted("(SELECT ".repeat(levels), ")".repeat(levels));

    assertThat(jar.api().post(QUERIES, nested.apply(200)).ok().at("/rows/0/f/0/v").asString())
        .isEqualTo("1");
    assertThat(jar.api().post(QUERIES, nested.apply(202)).body())
        .contains("the limit is 200 levels");
  }

  @Test
  void aBodyOfTenMegabytesPlainOrInflated() throws IOException {
    byte[] largest = padded(RequestBody.LARGEST);
    byte[] tooLarge = padded(RequestBody.LARGEST + 1);
    byte[] inflatesTooFar = gzip(tooLarge);
    ByteArrayOutputStream gigabytes = new ByteArrayOutputStream();
    for (int i = 0; i < 500; i++) {
      gigabytes.write(inflatesTooFar);
    }

    submit(largest).ok();
    submit(gzip(largest), GZIP).ok();
    refusal("body", 413, "10 MB", () -> submit(tooLarge));
    refusal("inflated body", 413, "10 MB", () -> submit(inflatesTooFar, GZIP));
    refusal("5 GB of gzip", 413, "10 MB", () -> submit(gigabytes.toByteArray(), GZIP));
  }

  @Test
  void theNestingAndTheTokensOfJson() {
    IntFunction<String> nested = depth -> "[".repeat(depth - 1) + "]".repeat(depth - 1);
    IntFunction<String> flat = zeros -> "[" + "0,".repeat(zeros) + "0]";

    withIgnoredField(nested.apply(200)).ok();
    refusal("JSON nesting", 400, "200", () -> withIgnoredField(nested.apply(201)));
    refusal("deep JSON", 400, "200", () -> withIgnoredField(nested.apply(4_000_000)));
    withIgnoredField(flat.apply(999_980)).ok();
    refusal("JSON tokens", 400, "1000000", () -> withIgnoredField(flat.apply(1_000_000)));
  }

  @Test
  void theLengthAndTheNestingOfSql() {
    IntFunction<String> nested = depth -> "SELECT " + "(".repeat(depth) + "1" + ")".repeat(depth);
    IntFunction<String> padded = length -> "SELECT 1" + " ".repeat(length - 8);

    query(padded.apply(QuerySpec.LONGEST_TEXT)).ok();
    refusal("query text", 400, "1048576", () -> query(padded.apply(QuerySpec.LONGEST_TEXT + 1)));
    query(nested.apply(195)).ok();
    refusal("SQL nesting", 400, "200", () -> query(nested.apply(201)));
    refusal("deep SQL", 400, "200", () -> query(nested.apply(500_000)));
  }

  @Test
  void theHeadOfARequestAndTheIds() {
    IntFunction<Api.Answer> line = length -> caller.get("/healthz?" + "x".repeat(length));
    IntFunction<Api.Answer> header =
        length -> caller.send("GET /healthz", NOTHING, "X: " + "x".repeat(length)).answer();
    IntFunction<Api.Answer> id =
        length -> caller.post(LEASES, "{'jobId':'%s'}".formatted("x".repeat(length)));

    assertThat(line.apply(8_150).status()).isEqualTo(200);
    refusal("request line", 414, "8 KB", () -> line.apply(8_192));
    assertThat(header.apply(32_700).status()).isEqualTo(200);
    refusal("headers", 431, "32 KB", () -> header.apply(32_768));
    id.apply(1024).ok();
    refusal("job id", 400, "1024", () -> id.apply(1025));
  }

  @Test
  void tenThousandLongPollsOfOneProject() throws IOException {
    assumeTrue(HttpLimits.defaults().connections() >= CONNECTIONS, "too few open files allowed");
    String leases = "/api/v1/projects/busy/leases";
    byte[] batch = "{\"priority\":\"BATCH\"}".getBytes(UTF_8);
    caller.post(leases, "{'ttlMs':600000}").ok();
    List<RawClient> polls = new ArrayList<>();
    try {
      while (polls.size() < 10_000) {
        polls.add(caller.begin("POST " + leases + "?waitMs=60000", batch));
      }
      await()
          .atMost(Child.PATIENCE)
          .until(() -> caller.get("/api/v1/pools").body().contains("\"pending\":10000"));

      refusal("long polls", 403, "10000 long polls", () -> caller.post(leases + "?waitMs=1", "{}"));
      caller.post(LEASES + "?waitMs=1", "{}").ok();
    } finally {
      for (RawClient poll : polls) {
        poll.vanish();
      }
    }
  }

  @Test
  void manyLargeBodiesAtOnce() {
    byte[] largest = padded(RequestBody.LARGEST);

    assertThat(
            atOnce(40, i -> caller.send("POST /api/v1/projects/p%s/leases".formatted(i), largest)))
        .contains(200)
        .isSubsetOf(200, 403);
  }

  @Test
  void severalClientsReadALargeResultAtOnce() {
    String read =
        resultOf("SELECT n, REPEAT(\\'x\\', 300) FROM UNNEST(GENERATE_ARRAY(1, 50000)) AS n");

    assertThat(atOnce(8, i -> caller.send(read, NOTHING))).containsOnly(200);
  }

  /** Runs a query, and returns the request that reads its first page. */
  private static String resultOf(String sql) {
    String queries = "/bigquery/v2/projects/reader/queries";
    String body = "{'query':'%s','maxResults':0,'timeoutMs':30000}".formatted(sql);
    return "GET "
        + queries
        + "/"
        + caller.post(queries, body).ok().at("/jobReference/jobId").asString();
  }

  @Test
  void manyLargeAnswersAtOnceAndOneThatIsNeverRead() throws IOException {
    // One row, since a page cannot be shorter.
    String read =
        resultOf("SELECT STRING_AGG(REPEAT(\\'x\\', 300)) FROM UNNEST(GENERATE_ARRAY(1, 31000))");
    assertThat(caller.send(read, NOTHING).bytes()).hasSizeGreaterThan(9_000_000);

    assertThat(atOnce(30, i -> caller.send(read, NOTHING))).contains(200).isSubsetOf(200, 403);

    try (RawClient stalled = caller.begin(read, NOTHING)) {
      stalled.awaitFirstByte();
      assertThat(refused(caller.send(read, ""), 403, "quotaExceeded"))
          .contains("project reader", "bytes");
    }
    await().atMost(Child.PATIENCE).until(() -> caller.send(read, NOTHING).status() == 200);
  }

  private static void refusal(
      String what, int status, String naming, Supplier<Api.Answer> request) {
    long start = System.nanoTime();
    Api.Answer answer = request.get();
    System.out.printf("Refused %s in %s ms%n", what, (System.nanoTime() - start) / 1_000_000);
    assertThat(answer.status()).as(answer.body()).isEqualTo(status);
    assertThat(answer.json().at("/error/message").asString()).contains(naming);
  }

  private static List<Integer> atOnce(int count, IntFunction<RawClient.Response> request) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      return IntStream.range(0, count)
          .mapToObj(i -> CompletableFuture.supplyAsync(() -> request.apply(i).status(), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } finally {
      threads.shutdown();
    }
  }

  private static Api.Answer submit(byte[] body, String... headers) {
    return caller.send("POST " + LEASES, body, headers).answer();
  }

  private static Api.Answer query(String sql) {
    return caller.post(QUERIES, "{'query':'%s','useLegacySql':false}".formatted(sql));
  }

  private static Api.Answer withIgnoredField(String json) {
    return caller.post(QUERIES, "{'query':'SELECT 1','useLegacySql':false,'x':%s}".formatted(json));
  }

  private static byte[] padded(int size) {
    return ("{}" + " ".repeat(size - 2)).getBytes(UTF_8);
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }
}
