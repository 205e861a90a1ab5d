package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.access.TokenHash;
import io.sluice.http.auth.AuthSettings;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What clients may hold of the server. These timeouts pass in real time. */
class ConnectionsTest {
  private static final Duration SHORT = Duration.ofSeconds(1);
  private static final Duration NEVER = Duration.ofHours(1);
  private static final byte[] NOTHING = {};

  @RegisterExtension final Served served = new Served();

  private final List<RawClient> clients = new ArrayList<>();
  private URI url;

  @AfterEach
  void closeClients() throws IOException {
    for (RawClient client : clients) {
      client.close();
    }
  }

  @Test
  void slowAndIdleClientsAreDroppedWhileALongPollGoesOn() throws IOException {
    serve(100, SHORT, null);
    RawClient poll = poll(null, "alpha");
    RawClient silent = connect();
    RawClient halfAHead = connect();
    halfAHead.write("GET /healthz HTTP/1.1\r\nHo".getBytes(UTF_8));
    RawClient halfABody = begin("POST " + LEASES, "Content-Length: 10");
    RawClient idle = begin("GET /healthz");

    assertThat(idle.read().status()).isEqualTo(200);
    assertThat(refused(halfABody.read().answer(), 408, "requestTimeout")).contains("1000 ms");
    assertThat(List.of(silent, halfAHead, idle)).allMatch(RawClient::awaitEnd);
    served.api.post(LEASES + "/first/finish", "").ok();
    assertThat(poll.read().answer().ok().get("state").asString()).isEqualTo("RUNNING");
  }

  @Test
  void aTrickleDoesNotPostponeTheTimeout() throws IOException {
    serve(100, SHORT, null);
    RawClient client = connect();
    client.write("GET /".getBytes(UTF_8));

    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(() ->
            assertThatThrownBy(() -> client.write(new byte[] {'a'}))
                .isInstanceOf(UncheckedIOException.class));
  }

  @Test
  void anAnswerThatIsNeverReadIsGivenUp() throws IOException {
    serve(100, Duration.ofSeconds(2), null);
    Caller caller = new Caller(url, null);
    String parameter =
        "{'parameterType':{'type':'STRING'},'parameterValue':{'value':'%s'}}"
            .formatted("x".repeat(1_000_000));
    String job =
        "{'jobReference':{'jobId':'big'},'configuration':{'query':{'query':'SELECT 1','queryParameters':[%s]}}}"
            .formatted(String.join(",", Collections.nCopies(9, parameter)));
    String jobs = "/bigquery/v2/projects/alpha/jobs";
    served.api.post(jobs, job).ok();

    begin("GET " + jobs + "/big").awaitFirstByte();

    // Only one answer of that size fits at a time.
    await()
        .atMost(Child.PATIENCE)
        .pollInterval(SHORT)
        .until(() -> caller.get(jobs + "/big").status() == 200);
    assertThat(clients.get(0).drain()).isLessThan(9_000_000);
  }

  @Test
  void atTheLimitTheConnectionThatHasBeenIdleLongestMakesWay() throws IOException {
    serve(10, NEVER, null);
    RawClient poll = poll(null, "alpha");
    List<RawClient> idle = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      idle.add(begin("GET /healthz"));
      assertThat(idle.get(i).read().status()).isEqualTo(200);
    }

    assertThat(idle.get(0).awaitEnd()).isTrue();
    idle.get(1).send("POST " + LEASES + "/first/finish", NOTHING);
    assertThat(idle.get(1).read().status()).isEqualTo(200);
    assertThat(poll.read().status()).isEqualTo(200);
  }

  @Test
  void unfinishedHeadsCannotFillTheMemory() throws IOException {
    serve(1000, NEVER, null);
    String halfAHead = "GET /healthz HTTP/1.1\r\nX: " + "x".repeat(30_000);
    RawClient first = connect();
    first.write(("GET /healthz HTTP/1.1\r\n\r\n" + halfAHead).getBytes(UTF_8));
    assertThat(first.read().status()).isEqualTo(200);

    for (int i = 0; i < 150; i++) {
      connect().write(halfAHead.getBytes(UTF_8));
    }

    assertThat(first.awaitEnd()).isTrue();
  }

  @Test
  void aProjectThatHasAllItsPollsIsRefusedAnotherAndNothingElse() throws IOException {
    serve(12, NEVER, null);
    for (int i = 0; i < 8; i++) {
      poll(null, "alpha");
    }
    Caller caller = new Caller(url, null);

    assertThat(overQuota(caller.post(LEASES + "?waitMs=1", "{'jobId':'late'}")))
        .contains("project alpha", "8 long polls");
    overQuota(caller.post("/bigquery/v2/projects/alpha/queries", "{'query':'SELECT 1'}"));
    refused(caller.get(LEASES + "/late"), 404, "notFound");
    caller.post(LEASES, "{}").ok();
    poll(null, "beta");
    assertThat(overQuota(caller.post("/api/v1/projects/gamma/leases?waitMs=1", "{}")))
        .contains("the service", "9 long polls");

    clients.get(0).vanish();
    await()
        .atMost(Child.PATIENCE)
        .until(() -> caller.post(LEASES + "/first/renew?waitMs=1", "").status() == 200);
  }

  @Test
  void aPrincipalsPollsCountTogetherInAllProjects() throws IOException {
    serve(12, NEVER, new AuthSettings(Map.of(TokenHash.of("t"), Fixtures.ME), null));
    for (int i = 0; i < 8; i++) {
      poll("t", "p" + i);
    }

    assertThat(overQuota(new Caller(url, "t").post(LEASES + "?waitMs=1", "{}")))
        .contains("principal me@example.com");
  }

  @Test
  void aProjectsLargeBodiesLeaveRoomForSmallOnesAndForOtherProjects() throws IOException {
    serve(100, NEVER, null);
    Caller caller = new Caller(url, null);
    String large = "{}" + " ".repeat(20_000);
    RawClient hog = begin("POST " + LEASES, "Content-Length: 600000", "Expect: 100-continue");
    assertThat(hog.read().status()).isEqualTo(100);

    assertThat(overQuota(caller.post(LEASES, large))).contains("500000 bytes");
    caller.post(LEASES, "{}").ok();
    caller.post("/api/v1/projects/beta/leases", large).ok();
    hog.vanish();
    await().atMost(Child.PATIENCE).until(() -> caller.post(LEASES, large).status() == 200);
  }

  /** On a pool whose one place is taken by {@code alpha/first}. */
  private void serve(int connections, Duration timeout, AuthSettings auth) {
    served.reserve(1);
    served.submit("first");
    url = served.start(auth, new HttpLimits(connections, 1_000_000, timeout, timeout)).url();
  }

  private RawClient poll(String token, String project) throws IOException {
    RawClient client = connect();
    String request = "POST /api/v1/projects/%s/leases?waitMs=60000".formatted(project);
    var _ = served.takenUp(() -> client.send(request, NOTHING, "Authorization: Bearer " + token));
    return client;
  }

  private RawClient begin(String request, String... headers) throws IOException {
    clients.add(new Caller(url, null).begin(request, NOTHING, headers));
    return clients.getLast();
  }

  private RawClient connect() throws IOException {
    clients.add(new RawClient(url));
    return clients.getLast();
  }

  private static String overQuota(Api.Answer answer) {
    return refused(answer, 403, "quotaExceeded");
  }
}
