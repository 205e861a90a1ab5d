package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.model.Labels;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.testing.Child;
import io.sluice.threads.Daemons;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that a real service does not produce on request, against a scripted one. */
class RunTest {
  private record Reply(int status, String body) {}

  private static final Reply LOST = new Reply(0, "");
  private static final Reply FROZEN = new Reply(-1, "");
  private static final Reply BAD_GATEWAY = new Reply(502, "<html>Bad Gateway</html>");
  private static final Reply STANDBY = new Reply(503, "{'error': {'message': 'Not the leader.'}}");
  private static final Reply PENDING = new Reply(200, "{'state': 'PENDING', 'position': 1}");
  private static final Reply RUNNING = new Reply(200, "{'state': 'RUNNING'}");
  private static final Reply DUPLICATE = new Reply(409, "{'error': {'message': 'Already Exists'}}");

  /** Long enough for a loaded machine, and shorter than the longest wait for an answer. */
  private static final Duration SHORT_TTL = Duration.ofSeconds(9);

  private final Queue<Reply> script = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<Integer> clientPorts = new CopyOnWriteArrayList<>();
  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final StringWriter err = new StringWriter();
  private HttpServer server;
  private int port;
  private Duration ttl = Duration.ofMinutes(1);
  private String command = "touch \"$0\"";
  private volatile String authorization;
  @TempDir Path folder;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    port = server.getAddress().getPort();
    server.createContext("/", this::answer);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  /** Follows the script, and then says RUNNING to everything. */
  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.add(path.substring(path.lastIndexOf('/') + 1));
    authorization = exchange.getRequestHeaders().getFirst("Authorization");
    Reply reply = Objects.requireNonNullElse(script.poll(), RUNNING);
    bodies.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
    clientPorts.add(exchange.getRemoteAddress().getPort());
    if (script.isEmpty()) {
      Files.write(folder.resolve("ran.played"), new byte[0]);
    }
    if (reply.equals(FROZEN)) {
      return;
    }
    if (!reply.equals(LOST)) {
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange
          .getResponseBody()
          .write(reply.body().replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }
    exchange.close();
  }

  private int run(Reply... replies) throws InterruptedException {
    script.addAll(List.of(replies));
    LeaseRequest request =
        new LeaseRequest(
            LeaseRequest.newKey(new ProjectId("alpha")),
            null,
            Priority.INTERACTIVE,
            ttl,
            Duration.ZERO,
            Labels.NONE);
    Run.Plan plan =
        new Run.Plan(
            request, Duration.ofMinutes(1), List.of("sh", "-c", command, ran().toString()));
    Endpoint service = new Endpoint("http://127.0.0.1:" + port + "/", "s3cret", null);
    return new Run(service, plan, new PrintWriter(err)).underLease();
  }

  private Path ran() {
    return folder.resolve("ran");
  }

  @Test
  void aSubmissionWhoseAnswerWasLostIsRepeatedUnderTheSameIds() throws InterruptedException {
    assertThat(run(LOST)).isZero();

    assertThat(ran()).exists();
    assertThat(requests).startsWith("leases", "leases").endsWith("finish");
    assertThat(bodies.get(1)).isEqualTo(bodies.get(0)).contains("jobId", "requestId");
  }

  @Test
  void somebodyElsesJobIsNeverAdoptedEvenAfterALostAnswer() throws InterruptedException {
    assertThat(run(LOST, DUPLICATE)).isEqualTo(75);

    assertThat(ran()).doesNotExist();
    assertThat(requests).containsOnly("leases");
  }

  @Test
  void aProxysErrorPagesAndAStoppingServiceAreRiddenOut() throws InterruptedException {
    int status =
        run(
            BAD_GATEWAY,
            new Reply(404, "404 page not found"),
            new Reply(200, "{'state': 'unheard of'}"),
            new Reply(503, "{'error': {'message': 'Sluice is stopping.'}}"));

    assertThat(status).isZero();
    assertThat(requests).startsWith("leases", "leases", "leases", "leases", "leases");
    assertThat(err.toString()).contains("HTTP 502", "Sluice is stopping.");
  }

  @Test
  void aFailoverIsRiddenOutWhileSubmitting() throws Exception {
    ttl = SHORT_TTL;
    stop();
    FutureTask<Integer> status = new FutureTask<>(() -> run(FROZEN, LOST, BAD_GATEWAY, STANDBY));
    Daemons.start("run", status);
    await().atMost(Child.PATIENCE).until(() -> err.toString().contains("Connection refused"));
    serve();

    assertThat(status.get()).isZero();
    assertThat(requests).containsOnlyOnce("finish").endsWith("finish");
    assertThat(err.toString()).contains("timed out");
  }

  @Test
  void aFailoverIsRiddenOutWhileWaiting() throws InterruptedException {
    ttl = SHORT_TTL;

    assertThat(run(PENDING, FROZEN, LOST, BAD_GATEWAY, STANDBY, PENDING)).isZero();

    assertThat(ran()).exists();
    assertThat(requests).containsOnlyOnce("leases");
  }

  @Test
  void aFailoverIsRiddenOutWhileRunning() throws InterruptedException {
    ttl = SHORT_TTL;
    command = "until [ -e \"$0.played\" ]; do sleep 0.1; done";

    assertThat(run(RUNNING, FROZEN, RUNNING, LOST, STANDBY, RUNNING)).isZero();

    assertThat(err.toString()).isEmpty();
  }

  @Test
  void aFailoverIsRiddenOutWhileFinishing() throws InterruptedException {
    ttl = SHORT_TTL;

    assertThat(run(RUNNING, FROZEN, LOST, BAD_GATEWAY, STANDBY)).isZero();

    assertThat(script).isEmpty();
    assertThat(err.toString()).doesNotContain("left to expire");
  }

  @Test
  void aConnectionToAStandbyIsNotUsedAgain() throws InterruptedException {
    assertThat(run(STANDBY, STANDBY, PENDING)).isZero();

    assertThat(clientPorts.subList(0, 3)).doesNotHaveDuplicates();
    assertThat(clientPorts.get(3)).isEqualTo(clientPorts.get(2));
  }

  @Test
  void aPasswordInTheAddressIsRefusedAndNotRepeated() {
    assertThatThrownBy(() -> new Endpoint("http://ada:s3cret@127.0.0.1", null, null))
        .hasMessageContaining("SLUICE_TOKEN")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aJobCancelledAsItStartsFreesItsPlaceWithoutRunning() throws InterruptedException {
    assertThat(run(new Reply(200, "{'state': 'RUNNING', 'cancelRequested': true}"))).isEqualTo(75);

    assertThat(ran()).doesNotExist();
    assertThat(requests).containsExactly("leases", "finish");
  }

  @Test
  void theTokenIsSentAndItsRefusalIsFinal() throws InterruptedException {
    assertThat(run(new Reply(401, "{'error': {'message': 'Wrong token.'}}"))).isEqualTo(75);

    assertThat(authorization).isEqualTo("Bearer s3cret");
    assertThat(err.toString()).contains("Wrong token.").doesNotContain("s3cret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT2S", "PT60S", "PT24H"})
  void theCommandIsKilledBeforeItsPlaceCanBeGivenAway(Duration ttl) {
    Pace pace = Pace.of(ttl);

    assertThat(pace.trust().plus(pace.grace())).isLessThan(ttl);
    assertThat(pace.renewal().multipliedBy(4)).isLessThan(pace.trust());
    assertThat(pace.renewal().plus(pace.patience()).plus(pace.renewal())).isLessThan(pace.trust());
  }
}
