package io.sluice.watch;

import io.sluice.watch.standin.FakeJob;
import io.sluice.watch.standin.StandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Submits, starts and ends jobs at random, and keeps the totals that a watch must arrive at. */
final class RandomJobs {
  private record Live(FakeJob job, long since, FakeJob script) {}

  /** By metric, in thousandths. */
  final Map<String, Long> totals = new TreeMap<>();

  private final StandIn google;
  private final Random random;
  private final LongSupplier clock;
  private final List<Live> pending = new ArrayList<>();
  private final List<Live> running = new ArrayList<>();

  RandomJobs(StandIn google, Random random, LongSupplier clock) {
    this.google = google;
    this.random = random;
    this.clock = clock;
  }

  void step() {
    int dice = random.nextInt(100);
    if (dice < 38) {
      submit();
    } else if (dice < 68 && !pending.isEmpty()) {
      Live live = leaveQueue();
      running.add(new Live(live.job.start(), clock.getAsLong(), live.script));
      add("jobs_started_total", 1000);
    } else if (dice < 72 && !pending.isEmpty()) {
      drop();
    } else if (!running.isEmpty()) {
      finish();
    }
  }

  void endAll() {
    while (!pending.isEmpty()) {
      drop();
    }
    while (!running.isEmpty()) {
      finish();
    }
  }

  private void submit() {
    String project = random.nextBoolean() ? "alpha" : "beta";
    String location = random.nextInt(4) == 0 ? "EU" : "US";
    FakeJob script =
        random.nextInt(8) == 0
            ? google.submit(project).at(location).statement("SCRIPT").start()
            : null;
    FakeJob job = google.submit(project).at(location);
    pending.add(new Live(script == null ? job : job.childOf(script), clock.getAsLong(), script));
    add("jobs_submitted_total", 1000);
  }

  private void drop() {
    Live live = leaveQueue();
    live.job.fail("stopped", "Job execution was cancelled");
    endScript(live);
    add("jobs_dropped_total", 1000);
  }

  private void finish() {
    Live live = running.remove(random.nextInt(running.size()));
    live.job.finish();
    endScript(live);
    add("jobs_finished_total", 1000);
    add("job_run_seconds_sum", clock.getAsLong() - live.since);
    add("running_job_seconds_total", clock.getAsLong() - live.since);
  }

  private Live leaveQueue() {
    Live live = pending.remove(random.nextInt(pending.size()));
    add("queue_wait_seconds_sum", clock.getAsLong() - live.since);
    add("pending_job_seconds_total", clock.getAsLong() - live.since);
    return live;
  }

  private static void endScript(Live live) {
    if (live.script != null) {
      live.script.finish();
    }
  }

  private void add(String metric, long thousandths) {
    totals.merge(metric, thousandths, Long::sum);
  }
}
