package io.sluice.bench;

import static org.awaitility.Awaitility.await;

import io.sluice.testing.Child;
import io.sluice.testing.Exposition;
import io.sluice.testing.SluiceJar;
import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.StandIn;
import io.sluice.watch.standin.StandInServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * The jar, with a heap of 256 MB, watches 300 projects of a stand-in that enforces Google's rate
 * limits: 20 run ten scripts each, one has a backlog of 20,000 jobs, and the rest are idle. It
 * measures how long a change takes to show. Argument: for how many seconds to make changes (60).
 */
public final class WatchBenchmark {
  private static final String PROD = "admin:US.prod";
  private static final int PROJECTS = 300;
  private static final int SCRIPT_PROJECTS = 20;
  private static final int SCRIPTS = 200;
  private static final int BACKLOG = 20_000;
  private static final int BACKLOG_PROJECT = SCRIPT_PROJECTS;
  private static final long HOUR_MS = 3_600_000;

  private enum Kind {
    SCRIPTS(10),
    BACKLOG(10),
    IDLE(40);

    final int goalSeconds;

    Kind(int goalSeconds) {
      this.goalSeconds = goalSeconds;
    }
  }

  /** A project has had that many running jobs since then. */
  private record Change(Kind kind, String project, int running, long at) {}

  private final StandIn google = new StandIn(System::currentTimeMillis);
  private final Map<String, AtomicInteger> calls = new ConcurrentHashMap<>();
  private final Map<String, Integer> running = new HashMap<>();
  private final List<Change> unseen = new ArrayList<>();
  private final Map<Kind, List<Long>> delays = new EnumMap<>(Kind.class);
  private final List<FakeJob> scripts = new ArrayList<>();
  private final Deque<FakeJob> backlog = new ArrayDeque<>();
  private final Map<String, FakeJob> woken = new HashMap<>();
  private int nextIdle = BACKLOG_PROJECT + 1;

  private WatchBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int seconds = arguments.length == 0 ? 60 : Integer.parseInt(arguments[0]);
    System.exit(new WatchBenchmark().run(seconds) ? 0 : 1);
  }

  private boolean run(int seconds) throws Exception {
    populate();
    Path token = Files.createTempFile("sluice-bench", ".token");
    try (StandInServer server = new StandInServer(google)) {
      server.latency = said -> Duration.ofMillis(200 + said.body().path("jobs").size());
      ProcessBuilder command =
          SluiceJar.command(
              "watch",
              "--discover",
              "--admin-project=admin",
              "--endpoint=" + server.url(),
              "--token-file=" + Files.writeString(token, server.token),
              "--listen=127.0.0.1:0");
      command.command().add(1, "-Xmx256m");
      long launched = System.currentTimeMillis();
      try (SluiceJar watch = SluiceJar.start(command)) {
        await().atMost(Child.PATIENCE).until(() -> watch.api().get("/readyz").status() == 200);
        System.out.printf("First poll of every project: %.1f s%n", secondsSince(launched));
        return measure(watch, seconds);
      }
    } finally {
      Files.delete(token);
    }
  }

  private void populate() {
    long hourAgo = System.currentTimeMillis() - HOUR_MS;
    google.admin.reserve("prod", 0, "organizations/1");
    google.admin.listProjects(
        IntStream.range(0, PROJECTS).mapToObj(WatchBenchmark::project).toArray(String[]::new));
    for (int i = 0; i < SCRIPTS; i++) {
      scripts.add(google.submit(project(i % SCRIPT_PROJECTS), hourAgo).statement("SCRIPT").start());
      startStatement(i);
    }
    for (int i = 0; i < BACKLOG; i++) {
      long createdAt = hourAgo + i * HOUR_MS / BACKLOG;
      backlog.add(google.submit(project(BACKLOG_PROJECT), createdAt).in(PROD).batch());
    }
  }

  private boolean measure(SluiceJar watch, int seconds) throws InterruptedException {
    google.listener =
        (asked, said) ->
            calls.computeIfAbsent(asked.project(), key -> new AtomicInteger()).incrementAndGet();
    Random random = new Random(1);
    long began = System.currentTimeMillis();
    Duration cpuBefore = cpu(watch);
    double heap = 0;
    for (int step = 0;
        secondsSince(began) < seconds + (unseen.isEmpty() ? 0 : Kind.IDLE.goalSeconds + 5);
        step++) {
      if (secondsSince(began) < seconds && step % 4 == 0) {
        change(random, step % 16 == 0);
      }
      Thread.sleep(250);
      look(watch.api().get("/api/v1/pools").ok());
      if (step % 20 == 0) {
        heap = Math.max(heap, scrape(watch).sum("jvm_memory_used_bytes", "area=heap"));
      }
    }
    double minutes = secondsSince(began) / 60;
    System.out.printf(
        "Calls per second: %.1f. Per minute: %.0f for a project with ten scripts, %.0f for the backlog, %.1f for an idle project%n",
        calls.values().stream().mapToInt(AtomicInteger::get).sum() / minutes / 60,
        calls.get(project(0)).get() / minutes,
        calls.get(project(BACKLOG_PROJECT)).get() / minutes,
        IntStream.range(nextIdle, PROJECTS)
                .map(i -> calls.getOrDefault(project(i), new AtomicInteger()).get())
                .average()
                .orElse(0)
            / minutes);
    Exposition last = scrape(watch);
    double errors = last.sum("sluice_watch_errors_total");
    System.out.printf(
        "Highest heap sample: %.0f MB. CPU: %.0f%% of a core. Failed polls: %.0f. Calls over Google's limits: %d%n",
        heap / 1e6,
        cpu(watch).minus(cpuBefore).toMillis() / (minutes * 600),
        errors,
        google.overLimit());
    boolean exact = last.sum("sluice_pending_jobs") == backlog.size();
    System.out.printf("Pending: %.0f of %d%n", last.sum("sluice_pending_jobs"), backlog.size());
    return report() && exact && errors == 0 && google.overLimit() == 0;
  }

  /** Changes come at their own pace, so some come just after a listing, which is the worst case. */
  private void change(Random random, boolean wakeOne) {
    int script = random.nextInt(SCRIPTS);
    startStatement(script);
    expect(Kind.SCRIPTS, project(script % SCRIPT_PROJECTS));
    start(project(BACKLOG_PROJECT), backlog.remove());
    expect(Kind.BACKLOG, project(BACKLOG_PROJECT));
    if (wakeOne && nextIdle < PROJECTS) {
      String idle = project(nextIdle++);
      woken.put(idle, google.submit(idle).in(PROD));
      start(idle, woken.get(idle));
      expect(Kind.IDLE, idle);
    }
  }

  private void expect(Kind kind, String project) {
    unseen.add(new Change(kind, project, running.get(project), System.currentTimeMillis()));
  }

  private void look(JsonNode pools) {
    Map<String, Integer> shown = new HashMap<>();
    pools
        .at("/pools/0/projects")
        .forEach(share -> shown.put(share.get("project").asString(), share.get("running").asInt()));
    for (Change change : List.copyOf(unseen)) {
      if (shown.getOrDefault(change.project, 0) >= change.running) {
        unseen.remove(change);
        delays
            .computeIfAbsent(change.kind, kind -> new ArrayList<>())
            .add(System.currentTimeMillis() - change.at);
        if (change.kind == Kind.IDLE) {
          woken.remove(change.project).finish();
        }
      }
    }
  }

  private boolean report() {
    boolean met = unseen.isEmpty();
    for (Kind kind : Kind.values()) {
      List<Long> sorted = delays.get(kind).stream().sorted().toList();
      double worst = sorted.getLast() / 1e3;
      System.out.printf(
          "%-8s %3d changes showed after a median of %.1f s and at most %.1f s (goal: %d s)%n",
          kind, sorted.size(), sorted.get(sorted.size() / 2) / 1e3, worst, kind.goalSeconds);
      met &= worst <= kind.goalSeconds;
    }
    System.out.printf("Changes that never showed: %d%n", unseen.size());
    return met;
  }

  private void startStatement(int script) {
    String project = project(script % SCRIPT_PROJECTS);
    start(project, google.submit(project).childOf(scripts.get(script)).in(PROD));
  }

  private void start(String project, FakeJob job) {
    job.start();
    running.merge(project, 1, Integer::sum);
  }

  private static String project(int number) {
    return "project-" + number;
  }

  private static Exposition scrape(SluiceJar watch) {
    return Exposition.parse(watch.api().get("/metrics").body());
  }

  private static Duration cpu(SluiceJar watch) {
    return watch.child().process().info().totalCpuDuration().orElseThrow();
  }

  private static double secondsSince(long millis) {
    return (System.currentTimeMillis() - millis) / 1e3;
  }
}
