package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeIT {
  private static final String LEASES = "/api/v1/projects/alpha/leases";

  @TempDir Path home;

  private static String refusalOf(ProcessBuilder command) {
    try (Child child = Child.start(command)) {
      assertThat(child.awaitExit()).as(child.output()).isEqualTo(1);
      assertThat(child.output()).startsWith("sluice: ").hasLineCount(1).doesNotContain("Exception");
      return child.output();
    }
  }

  @Test
  void sigtermAnswersOpenPollsAndKeepsTheQueue() {
    String configuration = "capacity: {on_demand_slots: 10}";
    try (SluiceJar jar = SluiceJar.serve(home, configuration)) {
      jar.api().post(LEASES, "{'jobId': 'first'}").ok();
      CompletableFuture<Api.Answer> poll =
          jar.api().send("POST", LEASES + "?waitMs=60000", "{'jobId': 'second'}");
      await().atMost(Child.PATIENCE).until(() -> jar.api().get(LEASES + "/second").status() == 200);

      assertThat(jar.child().terminate()).isZero();
      assertThat(poll.join().status()).isIn(200, 503);
      assertThat(jar.child().output()).contains("unfinished jobs").hasLineCount(2);
    }
    try (SluiceJar jar = SluiceJar.serve(home, configuration)) {
      assertThat(jar.api().get(LEASES + "/second").ok().path("state").asString())
          .isEqualTo("PENDING");
    }
  }

  @Test
  void optionsBeatTheFileAndASecondProcessOnTheFolderIsRefused() {
    String configuration = "listen: 127.0.0.1:1\ndata: elsewhere";
    try (SluiceJar jar = SluiceJar.serve(home, configuration)) {
      assertThat(jar.url().getPort()).isNotEqualTo(1);
      assertThat(home.resolve("elsewhere")).doesNotExist();

      assertThat(refusalOf(SluiceJar.serveCommand(home, configuration, 0)))
          .contains(home.resolve("data").toString());
      assertThat(jar.api().get("/readyz").status()).isEqualTo(200);
    }
  }

  @Test
  void anEphemeralServiceLeavesNothingBehind() {
    ProcessBuilder command = SluiceJar.command("serve", "--ephemeral", "--listen=127.0.0.1:0");
    command.directory(home.toFile()).command().add(1, "-Djava.io.tmpdir=" + home);
    try (SluiceJar jar = SluiceJar.start(command)) {
      assertThat(home).isNotEmptyDirectory();

      assertThat(jar.child().terminate()).isZero();
      assertThat(home).isEmptyDirectory();
    }
  }

  @Test
  void aBusyPortIsNamedAndChangesNothing() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      assertThat(refusalOf(SluiceJar.serveCommand(home, "", taken.getLocalPort())))
          .contains(":" + taken.getLocalPort(), "in use");
      assertThat(home.resolve("data")).doesNotExist();
    }
  }

  @Test
  void anUnwritableFolderIsNamed() throws IOException {
    Path data = Files.createFile(home.resolve("file")).resolve("data");

    assertThat(refusalOf(SluiceJar.command("serve", "--listen=127.0.0.1:0", "--data=" + data)))
        .contains(data.toString());
  }

  @Test
  void aMisspeltKeyIsNamedAndChangesNothing() {
    assertThat(refusalOf(SluiceJar.serveCommand(home, "\nqueue_limit: {batch: 1}", 0)))
        .contains("sluice.yaml, line 2, queue_limit: Unknown key. Did you mean queue_limits?");
    assertThat(home.resolve("data")).doesNotExist();
  }

  @Test
  void aFailedCommitEndsTheProcessWithItsCause() {
    // The first start writes the ballast, which is larger than the limit below.
    SluiceJar.serve(home, "").close();
    ProcessBuilder command = SluiceJar.serveCommand(home, "", 0);
    // No file may grow past a few megabytes, which is to the store as a full disk is.
    command.command().addAll(0, List.of("sh", "-c", "ulimit -f 4096 && exec \"$@\"", "sh"));
    try (SluiceJar jar = SluiceJar.start(command)) {
      await()
          .atMost(Child.PATIENCE)
          .pollInterval(Duration.ofMillis(1))
          .until(() -> jar.api().post(LEASES, "{'priority': 'BATCH'}").status() == 503);

      assertThat(jar.child().awaitExit()).isEqualTo(1);
      assertThat(jar.child().output().lines().skip(2))
          .singleElement()
          .asString()
          .startsWith("sluice: Stopped")
          .contains("disk");
    }
  }

  @Test
  void theVersionIsTheBuilds() {
    try (Child child = Child.start(SluiceJar.command("--version"))) {
      assertThat(child.awaitExit()).isZero();
      assertThat(child.output()).matches("sluice \\d+\\.\\d+\\.\\d+\\S*\\R");
    }
  }
}
