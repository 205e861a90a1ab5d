package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.Peek;
import io.sluice.testing.Postgres;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * Two tenants on one PostgreSQL, through PgBouncer and then through Sluice, with 4 connections
 * each. The busy tenant keeps 200 queries of 20 ms queued. The quiet one sends {@code SELECT 1} at
 * random moments, and the whole time to its answer counts as its wait.
 *
 * <p>Arguments: {@code seconds} (30) for each of the two, and {@code warmup} (30), the seconds for
 * which Sluice first answers quick queries, so that its code is compiled.
 */
public final class PgBouncerBenchmark {
  private static final int CONNECTIONS = 4;
  private static final int QUEUED = 200;
  private static final String SLOW = "SELECT pg_sleep(0.02)";
  private static final String QUICK = "SELECT 1";
  private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(200).toNanos();
  private static final Duration QUEUE_FILLS = Duration.ofSeconds(3);
  private static final String PGBOUNCER =
      """
      [databases]
      postgres = host=127.0.0.1 port=%s user=%s password=%s
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = %s
      unix_socket_dir =
      auth_type = any
      pool_mode = transaction
      default_pool_size = %s
      max_client_conn = 300
      ignore_startup_parameters = extra_float_digits
      """;

  /** One client's connection. A query returns once its row has come. */
  private interface Client {
    void query(String sql) throws IOException, SQLException;
  }

  private interface Gate {
    Client connect(String tenant, List<AutoCloseable> opened) throws IOException, SQLException;
  }

  private record Outcome(double queriesPerSecond, Timings quietWaits) {}

  private PgBouncerBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Arguments given = new Arguments(arguments, "seconds", "warmup");
    Duration length = given.seconds("seconds", 30);
    try (Postgres postgres = Postgres.start()) {
      Outcome peer = throughPgBouncer(postgres, length);
      Outcome sluice = throughSluice(postgres, given.seconds("warmup", 30), length);

      Report report = new Report(PgBouncerBenchmark.class);
      report.figure(
          "PgBouncer: the quiet tenant's median wait", peer.quietWaits.medianMillis(), "ms");
      report.figure(
          "Sluice: the quiet tenant's median wait", sluice.quietWaits.medianMillis(), "ms");
      report.figure("Sluice: its p99", sluice.quietWaits.millisAt(0.99), "ms");
      report.atLeast(
          "The median wait is shorter",
          peer.quietWaits.medianMillis() / sluice.quietWaits.medianMillis(),
          30,
          "times");
      report.figure("PgBouncer: queries of 20 ms", peer.queriesPerSecond, "a second");
      report.figure("Sluice: queries of 20 ms", sluice.queriesPerSecond, "a second");
      report.atLeast(
          "Sluice's share of PgBouncer's throughput",
          100 * sluice.queriesPerSecond / peer.queriesPerSecond,
          90,
          "%");
    }
  }

  private static Outcome throughPgBouncer(Postgres postgres, Duration length) throws Exception {
    int port = Child.freePort();
    Path settings = Files.createTempFile("pgbouncer", ".ini");
    Files.writeString(
        settings,
        PGBOUNCER.formatted(postgres.port(), Postgres.USER, Postgres.PASSWORD, port, CONNECTIONS));
    settings.toFile().setReadable(true, false);
    Path program = Programs.require("pgbouncer", List.of(Path.of("/usr/sbin")));
    String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?prepareThreshold=0";
    try (Child bouncer =
        Child.start(Postgres.unprivileged(program, List.of(settings.toString())))) {
      bouncer.awaitOutput(Pattern.compile("process up"));
      return measure(
          (tenant, opened) -> {
            Connection connection = DriverManager.getConnection(url, Postgres.USER, "");
            opened.add(connection);
            return sql -> assertThat(Peek.column(connection, sql)).hasSize(1);
          },
          SLOW,
          length);
    } finally {
      Files.delete(settings);
    }
  }

  private static Outcome throughSluice(Postgres postgres, Duration warmUp, Duration length)
      throws Exception {
    String configuration =
        "backend: {url: '%s', max_concurrency: %s}"
            .formatted(postgres.urlWithCredentials("postgres"), CONNECTIONS);
    try (BenchServer server = BenchServer.start(configuration)) {
      Gate sluice =
          (tenant, opened) -> {
            Socket socket = new Socket(server.url().getHost(), server.url().getPort());
            opened.add(socket);
            return sql -> jobsQuery(socket, tenant, sql);
          };
      measure(sluice, QUICK, warmUp);
      return measure(sluice, SLOW, length);
    }
  }

  /** On a bare socket, because the load shares the machine with what it measures. */
  private static void jobsQuery(Socket socket, String project, String sql) throws IOException {
    String body = "{\"query\":\"" + sql + "\",\"timeoutMs\":30000}";
    String request =
        "POST /bigquery/v2/projects/%s/queries HTTP/1.1\r\nHost: localhost\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(project, body.length(), body);
    socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
    byte[] buffer = new byte[2048];
    String response = "";
    while (!response.endsWith("}\n")) {
      int length = socket.getInputStream().read(buffer);
      assertThat(length).as(response).isPositive();
      response += new String(buffer, 0, length, StandardCharsets.UTF_8);
    }
    assertThat(response).contains("\"totalRows\":\"1\"");
  }

  private static Outcome measure(Gate gate, String busySql, Duration length) throws Exception {
    List<AutoCloseable> opened = new ArrayList<>();
    List<Client> busy = new ArrayList<>();
    for (int i = 0; i < CONNECTIONS + QUEUED; i++) {
      busy.add(gate.connect("busy", opened));
    }
    Client quiet = gate.connect("quiet", opened);

    long from = System.nanoTime() + QUEUE_FILLS.toNanos();
    long until = from + length.toNanos();
    List<Callable<Long>> work = new ArrayList<>();
    busy.forEach(client -> work.add(() -> keepBusy(client, busySql, from, until)));
    Timings waits = new Timings();
    work.add(() -> askNowAndThen(quiet, from, until, waits));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      long answered = 0;
      for (var client : threads.invokeAll(work)) {
        answered += client.get();
      }
      return new Outcome(answered / (length.toNanos() / 1e9), waits);
    } finally {
      threads.shutdown();
      for (AutoCloseable connection : opened) {
        connection.close();
      }
    }
  }

  /** Returns the answers that came in the measured time. */
  private static long keepBusy(Client client, String sql, long from, long until) throws Exception {
    long answered = 0;
    for (long now = System.nanoTime(); now < until; ) {
      client.query(sql);
      now = System.nanoTime();
      answered += now >= from && now < until ? 1 : 0;
    }
    return answered;
  }

  /** Its queries count for no throughput, since Sluice answers many more of them. */
  private static long askNowAndThen(Client client, long from, long until, Timings waits)
      throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    for (long asked = System.nanoTime(); asked < until; asked = System.nanoTime()) {
      client.query(QUICK);
      if (asked >= from) {
        waits.addSince(asked);
      }
      LockSupport.parkNanos(random.nextLong(LONGEST_PAUSE_NANOS));
    }
    return 0;
  }
}
