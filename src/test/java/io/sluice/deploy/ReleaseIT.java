package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.access.TokenHash;
import io.sluice.cli.config.Configuration;
import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import io.sluice.testing.Programs;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar, away from the checkout, started with what the chart would give its container. */
class ReleaseIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String MONITORED =
      "serviceMonitor: {enabled: true}\nprometheusRule: {enabled: true}\n";
  private static final String SCOPE = "{namespace='data', job='data/queue-sluice'}";
  private static final String LEASES = "/api/v1/projects/alpha/leases";

  private static List<String> entryPoint;
  @TempDir Path home;

  @BeforeAll
  static void copyTheJar(@TempDir Path elsewhere) throws IOException {
    entryPoint = SluiceJar.command().command();
    int last = entryPoint.size() - 1;
    Path copy = Files.copy(Path.of(entryPoint.get(last)), elsewhere.resolve("sluice.jar"));
    entryPoint.set(last, copy.toString());
  }

  @Test
  void itServesOnlyItsTokensAndPrometheusScrapesIt() {
    String fromSecret = "the-token-of-a-secret";
    String hashed = "the-token-of-a-hash";
    String values =
        """
        config:
          hierarchy: {organization: 123456789012}
          reservations:
            - {id: "admin:US.shared", slot_capacity: 500, target_job_concurrency: 1,
               assignees: [organizations/123456789012]}
          queue_timeouts: [{resource: projects/alpha, interactive_ms: 172800000}]
          auth:
            tokens: [{principal: etl, token: {env: ETL}}, {principal: etl, sha256: "%s"}]
            bindings: [{principal: etl, role: roles/bigquery.jobUser, resource: projects/alpha}]
        extraEnv: [{name: ETL, value: %s}]
        """;
    Manifests release = render(values.formatted(TokenHash.of(hashed).hex(), fromSecret));

    try (SluiceJar sluice = start(release);
        Scraper prometheus = Scraper.start(release, sluice.url(), home)) {
      awaitProbes(release, sluice);
      assertThat(sluice.api().get("/metrics").status()).isEqualTo(401);
      assertThat(sluice.api().post(LEASES, "{}").status()).isEqualTo(401);
      assertThat(submit(sluice, release.token("scrape-token"))).isEqualTo(403);
      assertThat(List.of(release.token("admin-token"), fromSecret, hashed))
          .allSatisfy(token -> assertThat(submit(sluice, token)).isEqualTo(200));

      prometheus.awaitSeries("sum by (pool) (sluice_pending_jobs" + SCOPE + ") == 2");
      prometheus.awaitSeries("sluice:target:known" + SCOPE);
      assertThat(sluice.child().terminate()).isZero();
      assertThat(sluice.child().output()).doesNotContain(release.token("admin-token"));
    }
    assertThat(new Pod(release, home).local("/data")).isNotEmptyDirectory();
  }

  @Test
  void prometheusScrapesItOverTls() throws IOException {
    Manifests release =
        render("tls: {existingSecret: certificate}").with(certificate("queue-sluice.data.svc"));

    try (SluiceJar sluice = start(release);
        Scraper prometheus = Scraper.start(release, sluice.url(), home)) {
      assertThat(sluice.url().getScheme()).isEqualTo("https");
      assertThat(release.container().findValuesAsString("scheme")).containsOnly("HTTPS");
      prometheus.awaitSeries("sluice_leader" + SCOPE + " == 1");
    }
  }

  @Test
  void watchIsAuthenticatedAndScrapedToo() {
    String values = "mode: watch\nwatch: {projects: [alpha], endpoint: '%s', tokenFile: '%s'}";
    try (SluiceJar bigQuery = SluiceJar.serve(home, "")) {
      await().atMost(Child.PATIENCE).until(() -> bigQuery.api().get("/readyz").status() == 200);
      bigQuery.api().post(LEASES, "{'ttlMs': 600000}").ok();
      Manifests release =
          render(values.formatted(bigQuery.url(), Tool.write(home.resolve("token"), "any")));

      try (SluiceJar watch = start(release);
          Scraper prometheus = Scraper.start(release, watch.url(), home)) {
        awaitProbes(release, watch);
        assertThat(watch.api().get("/metrics").status()).isEqualTo(401);
        prometheus.awaitSeries("sluice_running_jobs" + SCOPE + " == 1");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${HOME}",
        "$${HOME}",
        "{{ .Release.Name }}",
        "{\"env\":\"HOME\"}",
        "a: 'b' #c",
        "no"
      })
  void textInTheValuesReachesSluiceUnchanged(String text) {
    String values = "config: {auth: {oidc: {issuer: 'https://127.0.0.1', audience: '%s'}}}";
    Manifests release = render(values.formatted(text.replace("'", "''")));
    Path file = Tool.write(home.resolve("sluice.yaml"), release.configuration());

    Configuration read = Configuration.read(file, new Pod(release, home).environment());

    assertThat(read.security().auth().oidc().audience()).isEqualTo(text);
  }

  @Test
  void aReplicaPassesARequestOnWithItsToken() {
    Postgres postgres = Postgres.shared();
    String values =
        """
        replicaCount: 2
        config: {store: {url: "%s", user: %s, password: {env: PASSWORD}}}
        extraEnv: [{name: PASSWORD, value: %s}]
        """;
    Manifests release =
        render(
            values.formatted(
                postgres.url(postgres.newDatabase()), Postgres.USER, Postgres.PASSWORD));
    Function<String, SluiceJar> replica =
        name ->
            SluiceJar.start(
                new Pod(release, home.resolve(name), Child.freePort()).command(entryPoint));

    try (SluiceJar leader = replica.apply("first");
        SluiceJar standby = replica.apply("second")) {
      awaitProbes(release, standby);

      assertThat(standby.child().output()).contains("the leader at " + leader.url().getAuthority());
      assertThat(submit(standby, release.token("admin-token"))).isEqualTo(200);
      assertThat(submit(standby, release.token("scrape-token"))).isEqualTo(403);
    }
  }

  private Manifests render(String values) {
    return new Helm(home).render(MONITORED + values);
  }

  private SluiceJar start(Manifests release) {
    return SluiceJar.start(new Pod(release, home).command(entryPoint));
  }

  /** A kubelet sends no token. */
  private static void awaitProbes(Manifests release, SluiceJar sluice) {
    assertThat(release.container().findValuesAsString("path"))
        .hasSize(3)
        .allSatisfy(path ->
            await().atMost(Child.PATIENCE).until(() -> sluice.api().get(path).status() == 200));
  }

  private static int submit(SluiceJar sluice, String token) {
    HttpRequest request =
        HttpRequest.newBuilder(sluice.url().resolve(LEASES))
            .timeout(Child.PATIENCE)
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString("{\"ttlMs\": 600000}"))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join().statusCode();
  }

  /** A Secret with a self-signed certificate, as cert-manager would make it. */
  private String certificate(String host) throws IOException {
    ProcessBuilder openssl = new ProcessBuilder(Programs.require("openssl").toString());
    String arguments =
        "req -x509 -newkey rsa:2048 -nodes -keyout key -out crt -subj /CN=sluice -addext subjectAltName=DNS:";
    openssl.command().addAll(List.of((arguments + host).split(" ")));
    Tool.run(openssl.directory(home.toFile())).ok();
    return "{kind: Secret, metadata: {name: certificate}, data: {tls.crt: %1$s, ca.crt: %1$s, tls.key: %2$s}}"
        .formatted(base64("crt"), base64("key"));
  }

  private String base64(String file) throws IOException {
    return Base64.getEncoder().encodeToString(Files.readAllBytes(home.resolve(file)));
  }
}
