package io.sluice.deploy;

import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import java.util.regex.Pattern;

/** A real Kubernetes API server on loopback. It has no nodes, so it runs no pod. */
final class Cluster implements AutoCloseable {
  private final Path home;
  private final Child etcd;
  private final Child apiServer;

  /** Helm and kubectl find it through {@code home}. Call {@link #awaitReady} before using them. */
  Cluster(Path home) throws GeneralSecurityException {
    this.home = home;
    String token = UUID.randomUUID().toString();
    String store = "http://127.0.0.1:" + Child.freePort();
    int port = Child.freePort();
    Tool.write(home.resolve("tokens.csv"), token + ",admin,1,system:masters\n");
    Tool.write(home.resolve("accounts.key"), privateKey());
    Tool.write(
        home.resolve(".kube/config"),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
        users: [{name: test, user: {token: %s}}]
        clusters:
          - name: test
            cluster: {server: "https://127.0.0.1:%d", certificate-authority: ../certs/apiserver.crt}
        """
            .formatted(Helm.NAMESPACE, token, port));

    ProcessBuilder etcdCommand =
        Tool.command(
            "etcd",
            home,
            "--data-dir=etcd",
            "--listen-client-urls=" + store,
            "--advertise-client-urls=" + store,
            "--listen-peer-urls=http://127.0.0.1:" + Child.freePort());
    ProcessBuilder apiServerCommand =
        Tool.command(
            "kube-apiserver",
            home,
            "--etcd-servers=" + store,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + port,
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-issuer=https://127.0.0.1:" + port,
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key");
    etcd = Child.start(etcdCommand);
    apiServer = Child.start(apiServerCommand);
  }

  void awaitReady() {
    apiServer.awaitOutput(Pattern.compile("Serving securely"));
    await()
        .atMost(Child.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(() -> kubectl("get", "--raw=/readyz").ok());
  }

  Tool.Result kubectl(String... arguments) {
    return Tool.run(Tool.command("kubectl", home, arguments));
  }

  /** The objects of these kinds, separated by commas, that belong to a release. */
  Manifests objects(String kinds, String release) {
    String list =
        kubectl("get", kinds, "--selector=app.kubernetes.io/instance=" + release, "--output=json")
            .ok();
    return new Manifests(Manifests.parse(list).one("List").get("items").valueStream().toList());
  }

  @Override
  public void close() {
    apiServer.close();
    etcd.close();
  }

  private static String privateKey() throws GeneralSecurityException {
    byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
        .formatted(Base64.getMimeEncoder().encodeToString(key));
  }
}
