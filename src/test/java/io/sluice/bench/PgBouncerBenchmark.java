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
 * each. The busy tenant keeps 200 queries of 20 ms queued. The quiet one sends {@code SELECT 1}
 * four times a second at random moments, and the whole time to its answer counts as its wait. Only
 * the queries of 20 ms count as throughput.
 *
 * <p>Arguments: {@code seconds} (30) for each case, and {@code warmup} (30), the seconds for which
 * Sluice first answers quick queries, so that its code is compiled.
 */
public final class PgBouncerBenchmark {
  private static final int CONNECTIONS = 4;
  private static final int QUEUED = 200;
  private static final String SLOW = "SELECT pg_sleep(0.02)";
  private static final String QUICK = "SELECT 1";
  // Enough that the quiet tenant can send as much to a gate that keeps it waiting.
  private static final int QUIET_CLIENTS = 8;
  private static final long QUIET_PERIOD_NANOS = Duration.ofSeconds(2).toNanos();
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
      Report report = new Report(PgBouncerBenchmark.class);
      print(report, "PgBouncer", peer);
      for (int admitted : List.of(CONNECTIONS, CONNECTIONS + 1)) {
        Outcome sluice = throughSluice(postgres, admitted, given.seconds("warmup", 30), length);
        print(report, "Sluice with `max_concurrency: " + admitted + "`", sluice);
        report.atLeast(
            "The median wait is shorter",
            peer.quietWaits.medianMillis() / sluice.quietWaits.medianMillis(),
            30,
            "times");
        report.atLeast(
            "Its share of PgBouncer's throughput",
            100 * sluice.queriesPerSecond / peer.queriesPerSecond,
            90,
            "%");
      }
    }
  }

  private static void print(Report report, String gate, Outcome outcome) {
    report.figure(gate + ": queries of 20 ms", outcome.queriesPerSecond, "a second");
    report.figure("The quiet tenant's median wait", outcome.quietWaits.medianMillis(), "ms");
    report.figure("Its longest", outcome.quietWaits.worstMillis(), "ms");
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

  private static Outcome throughSluice(
      Postgres postgres, int admitted, Duration warmUp, Duration length) throws Exception {
    String configuration =
        "backend: {url: '%s', max_concurrency: %s, connections: %s}"
            .formatted(postgres.urlWithCredentials("postgres"), admitted, CONNECTIONS);
    try (BenchServer server = BenchServer.start(configuration)) {
      Gate sluice =
          (tenant, opened) -> {
            Socket socket = new Socket(server.url().getHost(), server.url().getPort());
            opened.add(socket);
            return sql -> jobsQuery(socket, tenant, sql);
          };
      measure(sluice, QUICK, warmUp);
      Outcome outcome = measure(sluice, SLOW, length);
      String sessions = "SELECT pid FROM pg_stat_activity WHERE application_name = 'sluice'";
      assertThat(Peek.column(postgres, "postgres", sessions)).hasSize(CONNECTIONS);
      return outcome;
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
    List<Client> quiet = new ArrayList<>();
    for (int i = 0; i < QUIET_CLIENTS; i++) {
      quiet.add(gate.connect("quiet", opened));
    }

    long from = System.nanoTime() + QUEUE_FILLS.toNanos();
    long until = from + length.toNanos();
    List<Callable<Long>> work = new ArrayList<>();
    busy.forEach(client -> work.add(() -> keepBusy(client, busySql, from, until)));
    Timings waits = new Timings();
    SplittableRandom seeds = new SplittableRandom(1);
    for (Client client : quiet) {
      SplittableRandom random = seeds.split();
      work.add(() -> askNowAndThen(client, random, from, until, waits));
    }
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

  /** Asks once in each period, and returns no answers to count. */
  private static long askNowAndThen(
      Client client, SplittableRandom random, long from, long until, Timings waits)
      throws Exception {
    for (long period = from; period + QUIET_PERIOD_NANOS <= until; period += QUIET_PERIOD_NANOS) {
      LockSupport.parkNanos(period + random.nextLong(QUIET_PERIOD_NANOS) - System.nanoTime());
      long asked = System.nanoTime();
      client.query(QUICK);
      synchronized (waits) {
        waits.addSince(asked);
      }
    }
    return 0;
  }
}
