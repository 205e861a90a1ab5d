package io.sluice.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.sluice.access.TokenHash;
import io.sluice.http.auth.TestIssuer;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar with {@code auth} and {@code tls}, as an operator sets it up. */
class SecurityIT {
  private static final String TOKEN = "s3cret-token-of-the-operator";
  private static final String AUTH =
      """
      auth:
        tokens:
          - {principal: ops, sha256: %s}
        bindings:
          - {principal: ops, role: roles/monitoring.viewer, resource: organizations/1}
          - {principal: allAuthenticatedUsers, role: roles/bigquery.admin, resource: projects/alpha}
      """
          .formatted(TokenHash.of(TOKEN).hex());

  @TempDir Path home;

  @Test
  void runWorksOverTlsWithATokenThatTheTokenCommandMade() throws Exception {
    TlsSettings tls = Certificates.create(home, "server", "EC");
    List<String> made;
    try (Child token = Child.start(SluiceJar.command("token", "--principal", "etl@example.com"))) {
      assertThat(token.awaitExit()).isZero();
      made = token.output().lines().toList();
    }
    String configuration =
        "tls: {certificate: server.crt, key: server.key}\n"
            + AUTH.replace("  bindings:", "    " + made.get(1) + "\n  bindings:");

    try (SluiceJar jar = SluiceJar.serve(home, configuration)) {
      String trust = "--ca-file=" + tls.certificate();
      assertThat(jar.url()).hasScheme("https");
      assertThat(run(jar, made.get(0), 0, "--project=alpha", trust)).contains("my turn");
      assertThat(run(jar, made.get(0), 75, "--project=beta", trust))
          .contains("etl@example.com does not have bigquery.jobs.create");
      assertThat(run(jar, made.get(0), 75, "--project=alpha", "--max-wait=0"))
          .contains("not trusted", "--ca-file");
      assertThat(jar.child().output()).doesNotContain("WARNING", "ERROR");
    }
  }

  @Test
  void noTokenOrQueryTextReachesALogAMetricOrASpan() throws IOException {
    List<String> exported = new CopyOnWriteArrayList<>();
    HttpServer collector =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    collector.createContext(
        "/",
        http -> {
          try (http) {
            exported.add(new String(http.getRequestBody().readAllBytes(), ISO_8859_1));
            http.sendResponseHeaders(200, -1);
          }
        });
    collector.start();
    try (TestIssuer issuer = new TestIssuer()) {
      String oidc = "  oidc: {issuer: \"%s\", audience: sluice}\n".formatted(issuer.url());
      ProcessBuilder serve = SluiceJar.serveCommand(home, AUTH + oidc, 0);
      serve.command().add("--log-level=debug");
      serve
          .environment()
          .put(
              "OTEL_EXPORTER_OTLP_ENDPOINT",
              "http://127.0.0.1:" + collector.getAddress().getPort());
      try (SluiceJar jar = SluiceJar.start(serve)) {
        String jwt = issuer.token();
        useWithSecrets(jar.url(), jwt);
        String metrics = new Caller(jar.url(), TOKEN).get("/metrics").body();
        assertThat(jar.child().terminate()).isZero();

        assertThat(metrics).contains("\"401\"");
        assertThat(exported.toString()).contains("fails-later", "sluice_");
        assertThat(jar.child().output())
            .contains("io.sluice.audit: ada@example.com created reservation alpha:US.prod");
        assertThat(metrics + exported + jar.child().output())
            .doesNotContain("s3cret", jwt.substring(jwt.lastIndexOf('.')));
      }
    } finally {
      collector.stop(0);
    }
  }

  @Test
  void aWatchAsksForATokenToo() throws IOException {
    StandIn google = new StandIn(System::currentTimeMillis);
    google.submit("alpha").start();
    google.submit("beta").start();
    try (StandInServer server = new StandInServer(google);
        SluiceJar watch =
            SluiceJar.start(
                SluiceJar.command(
                    "watch",
                    "--config=" + Files.writeString(home.resolve("sluice.yaml"), AUTH),
                    "--project=alpha,beta",
                    "--endpoint=" + server.url(),
                    "--token-file=" + Files.writeString(home.resolve("token"), server.token),
                    "--listen=127.0.0.1:0"))) {
      Caller ops = new Caller(watch.url(), TOKEN);
      await()
          .atMost(Child.PATIENCE)
          .untilAsserted(() ->
              assertThat(ops.get("/metrics").body()).contains("pool=\"alpha\"", "pool=\"beta\""));

      assertThat(ops.get("/api/v1/pools").body()).contains("alpha").doesNotContain("beta");
      assertThat(watch.api().get("/metrics").status()).isEqualTo(401);
      assertThat(watch.api().get("/healthz").status()).isEqualTo(200);
    }
  }

  private static void useWithSecrets(URI url, String jwt) {
    Caller ada = new Caller(url, jwt);
    String jobs = "/bigquery/v2/projects/alpha";
    Map<String, String> queries =
        Map.of(
            "succeeds", "SELECT \\'s3cret\\'",
            "is-refused", "SELECT s3cret s3cret s3cret",
            "names-no-table", "SELECT * FROM s3cret.s3cret",
            "fails-later", "SELECT CAST(CONCAT(\\'s3cret\\', CAST(RAND() AS STRING)) AS INT64)",
            "ddl",
                "CREATE RESERVATION `alpha.region-us.prod` /* s3cret */ OPTIONS (slot_capacity = 50)");
    queries.forEach((id, sql) -> {
      String body =
          "{'jobReference':{'jobId':'%s'},'configuration':{'query':{'query':'%s','useLegacySql':false}}}";
      ada.post(jobs + "/jobs", body.formatted(id, sql));
      ada.get(jobs + "/queries/" + id + "?timeoutMs=30000");
    });
    assertThat(ada.get(jobs + "/queries/fails-later").body()).contains("error", "s3cret");
    for (String wrong : List.of("s3cret", "s3cret.s3cret.s3cret", jwt + "A")) {
      RawClient.Response answer =
          new Caller(url, wrong).send("GET /api/v1/pools?access_token=s3cret", new byte[0]);
      assertThat(Served.refused(answer.answer(), 401, "authError")).doesNotContain(wrong);
      assertThat(answer.headers().get("www-authenticate")).startsWith("Bearer ");
    }
    String[] foreign = {"Host: queue.example.com", "Origin: https://console.example.com"};
    assertThat(ada.send("GET /api/v1/pools", new byte[0], foreign).status()).isEqualTo(200);
  }

  private static String run(SluiceJar jar, String token, int status, String... options) {
    ProcessBuilder run = SluiceJar.command("run", "--server=" + jar.url());
    run.command().addAll(List.of(options));
    run.command().addAll(List.of("--", "echo", "my turn"));
    run.environment().put("SLUICE_TOKEN", token);
    try (Child child = Child.start(run)) {
      assertThat(child.awaitExit()).as(child.output()).isEqualTo(status);
      return child.output();
    }
  }
}
