package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.SluiceJar;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients take every long poll that their project may have, and then go away. */
class VanishingClientsIT {
  private static final int POLLS = 20;
  private static final String CONFIGURATION =
      """
      backend: {url: simulated, hold: 24h}
      capacity: {on_demand_slots: 10}
      limits: {max_connections: 30, idle_timeout: 3s}
      """;
  // Less than a poll lasts, or one that merely ran out would pass for one that was noticed.
  private static final Duration NOTICED_WITHIN = Duration.ofSeconds(45);

  private final List<Socket> sockets = new ArrayList<>();
  private SluiceJar sluice;
  private Line line;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    sluice = SluiceJar.start(ShortLived.serve(home, CONFIGURATION));
    line = new Line(sluice.api(), "a", "US", Set.of());
  }

  @AfterEach
  void stop() throws IOException {
    closeSockets(false);
    sluice.close();
  }

  @Test
  void noWaiterQuotaConnectionOrPlaceIsLeftBehind() throws IOException {
    for (boolean reset : List.of(false, true)) {
      String blocker = takeEveryPoll();
      closeSockets(reset);
      awaitNothingBut(1);
      line.post(line.jobs() + "/" + blocker + "/cancel", "");
    }

    // These say nothing more, so each is given the place in turn and loses it by its silence.
    line.post(line.jobs() + "/" + takeEveryPoll() + "/cancel", "");
    awaitNothingBut(0);

    assertThat(line.pages(line.jobs() + "?projection=full", "jobs").stream().map(Sighting::ofJob))
        .filteredOn(job -> job.error().equals("timeout"))
        .hasSize(3 * POLLS / 2)
        .filteredOn(job -> job.startedAt() > 0)
        .hasSize(POLLS / 2);
    takeEveryPoll();
    assertThat(sluice.child().output()).doesNotContain("WARN", "ERROR", "Exception");
  }

  /** Half wait for a lease, and half for the query that holds the place. Returns its id. */
  private String takeEveryPoll() throws IOException {
    await().atMost(Child.PATIENCE).until(() -> jobs("running") == 0);
    String query = "{'configuration': {'query': {'query': 'SELECT 1'}}}";
    String blocker = Sighting.ofJob(line.post(line.jobs(), query)).id();
    for (int i = 0; i < POLLS / 2; i++) {
      open("POST " + line.leases() + "?waitMs=60000", "{\"ttlMs\": 100}");
      open("GET " + line.queries() + "/" + blocker + "?timeoutMs=60000", "");
    }
    await().atMost(NOTICED_WITHIN).until(() -> alive().get(0) == POLLS);
    assertThat(sluice.api().get(line.queries() + "/" + blocker).status()).isEqualTo(403);
    return blocker;
  }

  private void awaitNothingBut(int running) {
    await().atMost(NOTICED_WITHIN).until(() -> jobs("pending") == 0 && jobs("running") == running);
    await().atMost(NOTICED_WITHIN).untilAsserted(() -> assertThat(alive()).containsOnly(0L));
  }

  /** Waiters and connections in the service's heap. */
  private List<Long> alive() {
    Map<String, Long> instances = new Vitals(sluice).instances();
    return Stream.of("io.sluice.service.Waiters$Waiter", "io.sluice.http.Connection")
        .map(name -> instances.getOrDefault(name, 0L))
        .toList();
  }

  private int jobs(String state) {
    return line.get("/api/v1/pools").at("/pools/0/" + state).asInt();
  }

  private void open(String request, String body) throws IOException {
    Socket socket = new Socket(sluice.url().getHost(), sluice.url().getPort());
    sockets.add(socket);
    String head = request + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.length();
    socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(StandardCharsets.UTF_8));
  }

  private void closeSockets(boolean reset) throws IOException {
    for (Socket socket : sockets) {
      socket.setSoLinger(reset, 0);
      socket.close();
    }
    sockets.clear();
  }
}
