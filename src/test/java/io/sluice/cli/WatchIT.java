package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import io.sluice.watch.standin.Said;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class WatchIT {
  @Test
  void startUpNamesWhatIsMissingAndNoTokenReachesTheLog(@TempDir Path home) throws IOException {
    StandIn google = new StandIn(System::currentTimeMillis);
    google.admin.reserve("prod", 1, "projects/alpha");
    google.submit("alpha").in("admin:US.prod").start();
    google.submit("alpha");
    google.fault = asked -> asked.project().equals("beta") ? Said.DENIED : null;
    try (StandInServer server = new StandInServer(google)) {
      Path token = Files.writeString(home.resolve("token"), server.token);
      Path file = Files.writeString(home.resolve("sluice.yaml"), "watch: {projects: [gamma]}");
      try (SluiceJar watch =
          SluiceJar.start(
              SluiceJar.command(
                  "watch",
                  "--config=" + file,
                  "--project",
                  "alpha",
                  "beta",
                  "--admin-project=admin",
                  "--interval=200ms",
                  "--endpoint=" + server.url(),
                  "--token-file=" + token,
                  "--log-level=debug",
                  "--listen=127.0.0.1:0"))) {
        Api api = watch.api();
        await().atMost(Child.PATIENCE).until(() -> pool(api).at("/limits/limit").asInt() == 1);
        assertThat(pool(api).get("limits")).hasToString("{\"target\":1,\"limit\":1}");
        assertThat(pool(api).get("pending").asInt()).isEqualTo(1);
        assertThat(pool(api).get("complete").asBoolean()).isTrue();
        await().atMost(Child.PATIENCE).until(() -> api.get("/readyz").status() == 200);
        assertThat(api.get("/").status()).isEqualTo(200);
        assertThat(api.post("/api/v1/projects/alpha/leases", "{}").status()).isEqualTo(404);

        server.token = "s3cret-second";
        watch.child().awaitOutput(Pattern.compile("project alpha. HTTP 401"));
        Files.writeString(token, server.token);
        watch.child().awaitOutput(Pattern.compile("Can list the jobs of project alpha again"));

        assertThat(watch.child().terminate()).isZero();
        assertThat(watch.child().output())
            .contains("SluiceQueueTimeoutNear is off")
            .contains("bigquery.jobs.listAll: grant roles/bigquery.resourceViewer on project beta")
            .doesNotContain("s3cret", "gamma", "\tat ");
      }
    }
  }

  private static JsonNode pool(Api api) {
    return api.get("/api/v1/pools").ok().at("/pools/0");
  }
}
