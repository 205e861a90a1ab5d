package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.http.auth.AuthSettings;
import io.sluice.model.Location;
import io.sluice.model.Refusal;
import io.sluice.testing.Api;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiServerTest {
  @RegisterExtension final Served served = new Served();

  @Test
  void aBusyPortIsRefusedWithAWayOut() {
    ListenAddress busy = new ListenAddress("127.0.0.1", served.server.url().getPort());

    assertThatThrownBy(() -> start(busy, false))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll(busy.toString(), "--listen");
  }

  @Test
  void withAuthenticationAnyAddressWillDo() {
    AuthSettings auth = new AuthSettings(Map.of(), null);
    HttpSettings anywhere =
        new HttpSettings(
            new ListenAddress("0.0.0.0", 0), Location.US, false, auth, null, HttpLimits.defaults());

    assertThat(ApiServer.requireUsable(anywhere).getAddress().isAnyLocalAddress()).isTrue();
  }

  @Test
  void anAddressOnTheNetworkNeedsConsent() {
    assertThatThrownBy(() -> start(new ListenAddress("0.0.0.0", 0), false))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("0.0.0.0:0", "loopback", "--allow-unauthenticated");
  }

  @Test
  void anUnknownHostIsRefused() {
    // A malformed address fails as an unknown name does, and asks no name server.
    assertThatThrownBy(() -> start(ListenAddress.parse("[1::2::3]:0"), true))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("the host is unknown");
  }

  @Test
  void aForeignHostIsRefusedUnlessUnauthenticatedUseIsAllowed() throws IOException {
    for (String own :
        List.of("localhost", "LOCALHOST:80", "127.0.0.1:1234", "[::1]", "[::1]:9470")) {
      assertThat(pools(served.server, "Host: " + own).status()).as(own).isEqualTo(200);
    }
    for (String foreign :
        List.of(
            "example.com",
            "127.0.0.1.example.com:80",
            "localhost.example.com",
            "10.0.0.1",
            "%",
            "[")) {
      assertThat(refused(pools(served.server, "Host: " + foreign), 403, "accessDenied"))
          .contains("Host", foreign);
    }

    pools(start(Served.LOOPBACK.listen(), true), "Host: example.com").ok();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherSitesPageIsAlwaysRefused(boolean allowUnauthenticated) throws IOException {
    ApiServer server = start(Served.LOOPBACK.listen(), allowUnauthenticated);

    for (String foreign : List.of("https://example.com", "http://localhost:3000", "null")) {
      Api.Answer answer =
          RawClient.exchange(server, "POST " + LEASES, "Host: localhost:9470", "Origin: " + foreign)
              .answer();
      assertThat(refused(answer, 403, "accessDenied")).contains("Origin", foreign);
    }

    assertThat(
            pools(server, "Host: localhost:9470", "Origin: http://localhost:9470")
                .ok()
                .get("pools"))
        .isEmpty();
  }

  @Test
  void closingLetsAnAnswerInFlightGoOut() throws IOException {
    served.reserve(1);
    served.submit("first");
    try (RawClient holder = new RawClient(served.server)) {
      assertThat(served.takenUp(() -> holder.send("POST " + LEASES + "?waitMs=60000", new byte[0])))
          .isNotDone();

      served.embedded.close();
      served.server.close();

      assertThat(holder.read().answer().ok().get("state").asString()).isEqualTo("PENDING");
    }
  }

  @Test
  void aFaultOfOursIsLoggedAndNotShownToTheCaller() {
    served.failWith(new IllegalStateException("inner detail"));

    assertThat(refused(served.api.get("/api/v1/pools"), 500, "internalError"))
        .doesNotContain("inner detail");
    assertThat(served.takeLoggedErrors())
        .singleElement()
        .asString()
        .contains("/api/v1/pools", "inner detail");
  }

  @Test
  void aFullServiceIsAQuotaErrorThatDoesNotBlameTheProjectsQueue() {
    served.failWith(new Refusal(Refusal.Kind.SERVICE_FULL, "The disk is full."));

    Api.Answer answer = served.api.post(LEASES, "{'jobId':'job'}");

    assertThat(refused(answer, 403, "quotaExceeded")).isEqualTo("The disk is full.");
    assertThat(answer.json().findValue("location")).isNull();
  }

  @Test
  void theProbesAndTheFrontPageAnswer() {
    assertThat(served.api.get("/healthz")).isEqualTo(new Api.Answer(200, "ok\n"));
    assertThat(served.api.get("/readyz")).isEqualTo(new Api.Answer(200, "ok\n"));
    assertThat(served.send("HEAD", "/healthz", "")).isEqualTo(new Api.Answer(200, ""));

    List<String> links =
        Pattern.compile("href=\"(.*?)\"")
            .matcher(served.api.get("/").body())
            .results()
            .map(link -> link.group(1))
            .toList();
    assertThat(links).contains("/metrics").allMatch(link -> served.api.get(link).status() == 200);
  }

  @Test
  void theScrapeIsNegotiatedAndCountsRequestsByRouteNeverByPath() throws IOException {
    served.api.get(LEASES + "/secret-id");
    served.api.get("/secret-path");

    RawClient.Response scrape =
        RawClient.exchange(
            served.server,
            "GET /metrics",
            "Accept: application/openmetrics-text",
            "Accept-Encoding: gzip");

    assertThat(scrape.headers()).containsEntry("content-encoding", "gzip");
    assertThat(scrape.headers().get("content-type")).startsWith("application/openmetrics-text");
    try (InputStream text = new GZIPInputStream(new ByteArrayInputStream(scrape.bytes()))) {
      assertThat(new String(text.readAllBytes(), UTF_8))
          .contains("\"/api/v1/projects/{project}/leases/{jobId}\"", "\"unmatched\"")
          .doesNotContain("secret");
    }
  }

  private ApiServer start(ListenAddress listen, boolean allowUnauthenticated) {
    return served.start(
        new HttpSettings(
            listen, Location.US, allowUnauthenticated, null, null, HttpLimits.defaults()));
  }

  private static Api.Answer pools(ApiServer server, String... headers) throws IOException {
    return RawClient.exchange(server, "GET /api/v1/pools", headers).answer();
  }
}
