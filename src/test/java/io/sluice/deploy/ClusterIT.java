package io.sluice.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Programs;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The chart against a real API server, in a namespace under the restricted pod standard. */
class ClusterIT {
  private static final String KINDS =
      "statefulsets,deployments,services,configmaps,secrets,serviceaccounts,persistentvolumeclaims";
  private static final String EVERY_OPTION =
      """
      tls: {existingSecret: certificate}
      serviceMonitor: {enabled: true, labels: {release: monitoring}}
      prometheusRule: {enabled: true, alerts: {SluiceDown: {for: 90s}}}
      dashboards: {enabled: true, annotations: {grafana_folder: Sluice}}
      networkPolicy: {enabled: true}
      ingress: {enabled: true, host: sluice.example.com, className: public, tlsSecret: public}
      image: {pullSecrets: [{name: registry}]}
      commonLabels: {team: "007"}
      podLabels: {tier: queue}
      podAnnotations: {note: "a: b"}
      nodeSelector: {disk: ssd}
      tolerations: [{key: dedicated, operator: Exists}]
      extraEnv: [{name: OTEL_SERVICE_NAME, value: queue}]
      extraEnvFrom: [{configMapRef: {name: more}}]
      extraVolumes: [{name: datasets, emptyDir: {}}]
      extraVolumeMounts: [{name: datasets, mountPath: /datasets}]
      """;

  @TempDir static Path home;
  private static Cluster cluster;
  private static Helm helm;

  @BeforeAll
  static void start() throws GeneralSecurityException {
    helm = new Helm(home);
    cluster = new Cluster(home);
    cluster.awaitReady();
    cluster.kubectl("create", "namespace", Helm.NAMESPACE).ok();
    cluster
        .kubectl(
            "label", "namespace", Helm.NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
        .ok();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void tokensSurviveUpgradesAndOnlyAChangeRestartsThePod() {
    Manifests installed = deploy("kept", "");
    assertThat(installed.token("admin-token"))
        .hasSize(48)
        .isNotEqualTo(installed.token("scrape-token"));

    assertThat(deploy("kept", "").pod()).isEqualTo(installed.pod());

    Manifests changed = deploy("kept", "config: {queue_limits: {batch: 5}}");
    assertThat(changed.one("Secret").get("data")).isEqualTo(installed.one("Secret").get("data"));
    assertThat(changed.pod().at("/metadata/annotations"))
        .isNotEqualTo(installed.pod().at("/metadata/annotations"));
  }

  @Test
  void aTokenThatWasRemovedIsMadeAnewAndRestartsThePod() {
    Manifests before = deploy("rotated", "");
    cluster
        .kubectl(
            "patch", "secret", "rotated-sluice-tokens", "--patch={\"data\":{\"admin-token\":null}}")
        .ok();

    Manifests after = deploy("rotated", "");

    assertThat(after.token("admin-token")).hasSize(48).isNotEqualTo(before.token("admin-token"));
    assertThat(after.token("scrape-token")).isEqualTo(before.token("scrape-token"));
    assertThat(after.pod()).isNotEqualTo(before.pod());
  }

  @Test
  void anUpgradeTurnsOnePodIntoThreeOnPostgres() {
    deploy("grown", "");

    admit(deploy("grown", "{replicaCount: 3, config: {store: 'jdbc:postgresql://db/sluice'}}"))
        .ok();

    assertThat(cluster.objects("poddisruptionbudgets", "grown").objects()).hasSize(1);
  }

  @Test
  void uninstallingKeepsOnlyTheVolumeWhichTheNextInstallTakesOver() {
    JsonNode claim = deploy("again", "").one("PersistentVolumeClaim").at("/metadata/uid");

    helm.run("uninstall", "again").ok();

    assertThat(cluster.objects(KINDS, "again").objects())
        .extracting(object -> object.at("/metadata/uid"))
        .containsExactly(claim);
    assertThat(deploy("again", "").one("PersistentVolumeClaim").at("/metadata/uid"))
        .isEqualTo(claim);
  }

  @ParameterizedTest
  @ValueSource(strings = {"serve", "watch"})
  void thePodMeetsTheRestrictedStandard(String mode) {
    admit(deploy(mode, "mode: " + mode)).ok();
  }

  @Test
  void theNamespaceRefusesAPodThatDoesNot() {
    Manifests lax = deploy("lax", "securityContext: {allowPrivilegeEscalation: true}");

    assertThat(admit(lax).failure()).contains("violates PodSecurity");
  }

  @Test
  void everyOptionPassesStrictValidationUnderTheLongestReleaseName() {
    for (String kind : List.of("servicemonitors", "prometheusrules")) {
      Path definition = Programs.reference("crds/monitoring.coreos.com_" + kind + ".yaml");
      cluster.kubectl("create", "--filename=" + definition.toAbsolutePath()).ok();
    }
    cluster.kubectl("wait", "--for=condition=established", "--timeout=2m", "crd", "--all").ok();
    String release = "r".repeat(53);

    admit(deploy(release, EVERY_OPTION)).ok();

    Path manifest = Tool.write(home.resolve("all.yaml"), helm.run("get", "manifest", release).ok());
    cluster
        .kubectl(
            "apply", "--server-side", "--dry-run=server", "--warnings-as-errors", "-f=" + manifest)
        .ok();
    String optional = "servicemonitors,prometheusrules,networkpolicies,ingresses";
    assertThat(cluster.objects(optional, release).objects()).hasSize(4);
    helm.run("uninstall", release).ok();
    assertThat(cluster.objects(optional, release).objects()).isEmpty();
  }

  private static Manifests deploy(String release, String values) {
    helm.run("upgrade", "--install", release, Helm.CHART.toString(), helm.values(values)).ok();
    return cluster.objects(KINDS, release);
  }

  /** Asks for the pod as the workload's controller would. */
  private static Tool.Result admit(Manifests release) {
    String pod =
        "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"p\"}, \"spec\": %s}"
            .formatted(release.pod().get("spec"));
    return cluster.kubectl(
        "create", "--dry-run=server", "--filename=" + Tool.write(home.resolve("pod.json"), pod));
  }
}
