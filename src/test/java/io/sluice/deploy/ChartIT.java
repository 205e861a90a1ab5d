package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the chart renders and refuses, without a cluster. */
class ChartIT {
  @TempDir Path home;
  private Helm helm;

  @BeforeEach
  void findHelm() {
    helm = new Helm(home);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replicas: 1                                                       | replicas
          serviceMonitor: {enable: true}                                    | enable
          config: {reservations: [{id: a, target: 4}]}                      | target
          config: {listen: localhost}                                       | listen
          config: {auth: {tokens: [{principal: a, token: in-the-open}]}}    | token
          mode: demo                                                        | mode
          service: {port: 70000}                                            | port
          serviceMonitor: {interval: often}                                 | interval
          auth: {enabled: null}                                             | enabled
          replicaCount: 2                                                   | SQLite database on one volume
          config: {store: {url: 'jdbc:postgresql://db/x', password: open}}  | password
          config: {store: 'jdbc:postgresql://db/x?password=open'}           | store
          config: {store: {url: 'jdbc:postgresql://db/x?password=open'}}    | url
          {config: {store: x}, persistence: {existingClaim: mine}}          | pods use no volume
          {mode: watch, replicaCount: 2}                                    | count every job again
          ingress: {enabled: true}                                          | ingress.host is empty
          {auth: {enabled: false}, config: {auth: {bindings: []}}}          | auth.enabled is false
          prometheusRule: {enabled: true, alerts: {SluiceDwon: {for: 1m}}}  | no such alert
          prometheusRule: {enabled: true, alerts: {SluiceDown: {threshold: 1}}} | has no threshold
          """)
  void badValuesAreRefusedByName(String values, String cause) {
    assertThat(helm.refusal(values)).contains(cause);
  }

  @Test
  void onePodAtATimeHasTheVolume() {
    Manifests release = helm.render("");

    assertThat(release.one("StatefulSet").at("/spec/replicas").asInt()).isOne();
    assertThat(release.all("PodDisruptionBudget")).isEmpty();
    assertThat(release.pod().findValue("claimName"))
        .isEqualTo(release.one("PersistentVolumeClaim").at("/metadata/name"));
  }

  @Test
  void replicasOnPostgresShareNoVolumeLeaveOneAtATimeAndReachEachOther() {
    Manifests release =
        helm.render(
            """
            replicaCount: 3
            config: {store: "jdbc:postgresql://db/sluice"}
            networkPolicy: {enabled: true, from: []}
            """);
    JsonNode ownPods = release.one("StatefulSet").at("/spec/selector");

    assertThat(release.one("StatefulSet").at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(release.all("PersistentVolumeClaim")).isEmpty();
    assertThat(release.pod().findValues("claimName")).isEmpty();
    assertThat(release.one("PodDisruptionBudget").at("/spec/maxUnavailable").asInt()).isOne();
    assertThat(release.one("PodDisruptionBudget").at("/spec/selector")).isEqualTo(ownPods);
    assertThat(release.one("NetworkPolicy").at("/spec/ingress/0/from/0/podSelector"))
        .isEqualTo(ownPods);
    assertThat(release.pod().findValue("labelSelector")).isEqualTo(ownPods);
    assertThat(release.container().at("/lifecycle/preStop/exec/command/0").asString())
        .isEqualTo("sleep");
  }

  @Test
  void anExistingSecretAndClaimReplaceTheChartsOwnAndMakeTheRenderingRepeatable() {
    String values =
        """
        auth: {existingSecret: mine}
        persistence: {existingClaim: my-disk}
        serviceMonitor: {enabled: true}
        """;
    Manifests release = helm.render(values);

    assertThat(release.all("Secret", "PersistentVolumeClaim")).isEmpty();
    assertThat(release.pod().findValues("secretKeyRef"))
        .extracting(reference -> reference.get("name").asString())
        .containsExactly("mine", "mine");
    assertThat(release.scrape().at("/authorization/credentials/name").asString()).isEqualTo("mine");
    assertThat(release.pod().findValuesAsString("claimName")).containsExactly("my-disk");
    assertThat(helm.render(values)).isEqualTo(release);
  }

  @Test
  void watchHasItsOptionsAnIdentityAndNoVolume() {
    Manifests release =
        helm.render(
            """
            mode: watch
            watch: {projects: [alpha, "$(B)"], adminProjects: [admin], billingProject: pay, maxRps: 9}
            serviceAccount: {annotations: {iam.gke.io/gcp-service-account: watcher@example.com}}
            """);

    assertThat(release.arguments())
        .startsWith("watch")
        .contains("--project=alpha", "--project=$$(B)", "--admin-project=admin", "--max-rps=9")
        .contains("--billing-project=pay", "--read-timeouts")
        .doesNotContain("--discover");
    assertThat(release.all("PersistentVolumeClaim")).isEmpty();
    assertThat(release.pod().findValues("claimName")).isEmpty();
    JsonNode account =
        release.named("ServiceAccount", release.pod().findValue("serviceAccountName"));
    assertThat(account.findValuesAsString("iam.gke.io/gcp-service-account"))
        .containsExactly("watcher@example.com");
  }

  @Test
  void watchDiscoversProjectsWhenNoneIsNamed() {
    assertThat(helm.render("mode: watch").arguments()).contains("--discover");
  }

  @Test
  void aNetworkPolicyThatNamesNobodyAdmitsNobody() {
    Manifests release = helm.render("networkPolicy: {enabled: true, from: []}");

    assertThat(release.one("NetworkPolicy").get("spec").has("ingress")).isFalse();
  }

  @Test
  void thePackagedChartCarriesTheRulesAndDashboards() throws IOException {
    String values =
        "{auth: {existingSecret: s}, prometheusRule: {enabled: true}, dashboards: {enabled: true}}";
    helm.run("package", Helm.CHART.toString()).ok();
    String version =
        Manifests.YAML
            .readTree(Helm.CHART.resolve("Chart.yaml").toFile())
            .get("version")
            .asString();

    Manifests release = helm.render(home.resolve("sluice-" + version + ".tgz"), values);

    assertThat(release).isEqualTo(helm.render(values));
    try (Stream<Path> files = Files.list(Path.of("dashboards"))) {
      for (Path file : files.toList()) {
        assertThat(release.all("ConfigMap"))
            .filteredOn(map -> map.at("/metadata/labels").has("grafana_dashboard"))
            .extracting(map -> map.at("/data/" + file.getFileName()).asString())
            .containsOnlyOnce(Files.readString(file));
      }
    }
  }
}
