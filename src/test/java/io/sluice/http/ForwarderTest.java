package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Leader;
import io.sluice.model.Location;
import io.sluice.service.AdmissionService;
import io.sluice.service.SteadyClock;
import io.sluice.service.TimeSource;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.EmbeddedService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A standby whose own service never leads, in front of a real leader. */
class ForwarderTest {
  @RegisterExtension final Served served = new Served();
  private ApiServer standby;
  private Api api;

  @BeforeEach
  void startStandby() {
    AdmissionService idle =
        new AdmissionService(EmbeddedService.DEFAULTS, new SteadyClock(TimeSource.SYSTEM));
    standby = ApiServer.start(Served.LOOPBACK, idle, served.embedded.queries(), served.telemetry);
    standby.forwardTo(leader(served.server));
    api = new Api(standby.url());
  }

  @AfterEach
  void stopStandby() {
    standby.close();
  }

  @Test
  void theLeadersAnswersComeBackAsTheyAre() throws IOException {
    Api.Answer submitted = api.post(LEASES, "{'jobId': 'j1'}");

    assertThat(submitted).isEqualTo(served.api.get(LEASES + "/j1"));
    assertThat(api.post(LEASES, "{'jobId': 'j1'}").status()).isEqualTo(409);
    for (String request :
        List.of(
            "GET " + LEASES + "/j1",
            "GET " + LEASES + "/no%20such",
            "GET /api/v1/pools?pageSize=1")) {
      assertThat(RawClient.exchange(standby, request))
          .isEqualTo(RawClient.exchange(served.server, request));
    }
  }

  @Test
  void aCompressedBodyAnOverriddenMethodAndTheConsolesOriginArePassedOn() throws IOException {
    api.post(Served.RESERVATIONS + "?reservationId=prod", "{}").ok();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(body)) {
      gzip.write("{\"concurrency\": 7}".getBytes(UTF_8));
    }

    RawClient.Response patched =
        RawClient.exchange(
            standby,
            "POST " + Served.RESERVATIONS + "/prod?updateMask=concurrency",
            body.toByteArray(),
            "Content-Encoding: gzip",
            "X-HTTP-Method-Override: PATCH",
            "Host: localhost:1",
            "Origin: http://localhost:1");

    assertThat(patched.status()).as(patched.latin1Body()).isEqualTo(200);
    assertThat(served.api.get(Served.RESERVATIONS + "/prod").ok().path("concurrency").asInt())
        .isEqualTo(7);
  }

  @Test
  void aPollWhoseClientLeavesEndsAtTheLeaderToo() throws IOException {
    api.post(Served.RESERVATIONS + "?reservationId=shut", "{'ignoreIdleSlots': true}").ok();
    api.post(
            Served.RESERVATIONS + "/shut/assignments",
            "{'assignee': 'projects/alpha', 'jobType': 'QUERY'}")
        .ok();
    RawClient client = new RawClient(standby);
    CompletableFuture<?> poll =
        served.takenUp(() -> client.send("POST " + LEASES + "?waitMs=60000", new byte[0]));
    assertThat(poll).isNotDone();

    client.vanish();

    await().atMost(Child.PATIENCE).until(poll::isCancelled);
  }

  @Test
  void itTakesHalfAsManyPollsAndConnectionsSinceEachNeedsAnotherToTheLeader() throws IOException {
    served.reserve(1);
    served.submit("first");
    ApiServer small =
        served.start(null, new HttpLimits(12, 1_000_000, Duration.ofHours(1), Duration.ofHours(1)));
    small.forwardTo(leader(served.server));
    List<RawClient> clients = new ArrayList<>();
    try {
      for (int i = 0; i < 4; i++) {
        RawClient client = new RawClient(small);
        clients.add(client);
        var _ = served.takenUp(() -> client.send("POST " + LEASES + "?waitMs=60000", new byte[0]));
      }
      for (int i = 0; i < 3; i++) {
        RawClient client = new RawClient(small);
        clients.add(client);
        client.send("POST " + LEASES + "?waitMs=1", new byte[0]);
        assertThat(client.read().latin1Body()).contains("at most 4 long polls through one standby");
      }

      // The seventh has taken the place of the one that was idle longest.
      clients.get(5).send("GET /healthz", new byte[0]);
      assertThat(clients.get(5).read().status()).isEqualTo(200);
      assertThat(clients.get(4).awaitEnd()).isTrue();
    } finally {
      for (RawClient client : clients) {
        client.close();
      }
    }
  }

  @Test
  void aChangeOfLeaderEndsTheRequestsThatTheLastOneLeavesUnanswered() throws IOException {
    try (ServerSocket frozen = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      standby.forwardTo(new Leader("127.0.0.1:" + frozen.getLocalPort(), null));
      CompletableFuture<Api.Answer> stuck = api.send("POST", LEASES, "{'jobId': 'once'}");
      try (Socket accepted = frozen.accept()) {
        assertThat(accepted.getInputStream().read()).isEqualTo('P');

        standby.forwardTo(leader(served.server));

        assertThat(stuck.join().status()).isEqualTo(503);
        assertThat(api.get(LEASES + "/once").status()).isEqualTo(404);
      }
    }
  }

  @Test
  void aRequestIsPassedOnOnceAtMost() {
    standby.forwardTo(leader(standby));

    Api.Answer answer = api.get("/api/v1/pools");

    assertThat(answer.status()).isEqualTo(503);
    assertThat(answer.body()).contains("an instance that is not the leader");
  }

  @Test
  void itIsReadyOnlyWhileItKnowsALeader() {
    assertThat(api.get("/readyz").status()).isEqualTo(200);

    standby.forwardTo(null);

    assertThat(api.get("/readyz").status()).isEqualTo(503);
    assertThat(api.get("/api/v1/pools").body()).contains("has no leader");
  }

  @Test
  void underTlsItTrustsTheAnnouncedCertificateAndNoOther(@TempDir Path folder) throws Exception {
    ApiServer secure = served.start(withTls(Certificates.create(folder, "leader", "EC")));
    ApiServer impostor = served.start(withTls(Certificates.create(folder, "impostor", "EC")));

    // The certificate names 127.0.0.1 only.
    standby.forwardTo(new Leader("localhost:" + secure.url().getPort(), secure.certificate()));
    assertThat(api.get("/api/v1/pools").status()).isEqualTo(200);

    standby.forwardTo(new Leader(impostor.url().getAuthority(), secure.certificate()));
    assertThat(api.get("/api/v1/pools").status()).isEqualTo(503);
  }

  private static HttpSettings withTls(TlsSettings tls) {
    return new HttpSettings(
        Served.LOOPBACK.listen(), Location.US, false, null, tls, HttpLimits.defaults());
  }

  private static Leader leader(ApiServer server) {
    return new Leader(server.url().getAuthority(), null);
  }
}
