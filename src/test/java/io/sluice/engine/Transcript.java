package io.sluice.engine;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.JobKey;
import io.sluice.model.JobView;
import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.PoolStatus;
import io.sluice.model.Progress;
import io.sluice.model.Refusal;
import io.sluice.model.ReservationId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Puts events and readings into the words of a script. A success is not worth a line. */
final class Transcript {
  private static final int LONGEST_SPELT_RUN = 5;

  private final List<String> lines = new ArrayList<>();

  // Jobs to which the same thing happens in a row share a line.
  private final List<JobKey> jobs = new ArrayList<>();
  private String format = "";

  List<String> take() {
    endLine();
    List<String> taken = List.copyOf(lines);
    lines.clear();
    return taken;
  }

  void print(Event event) {
    if (event instanceof Event.JobRejected rejected) {
      add("refused %s: " + word(rejected.reason()), rejected.request().key());
    } else if (event instanceof Event.QueueMoved move) {
      line(
          "moved the queue of %s from %s to %s"
              .formatted(move.project(), name(move.from().pool()), name(move.to().pool())));
    } else if (event instanceof Event.JobEvent change) {
      Progress progress = change.status().progress();
      JobKey job = change.status().job().key();
      if (progress instanceof Progress.Running run) {
        add(run.stopping() == null ? "started %s" : "stopping %s: " + word(run.stopping()), job);
      } else if (!(progress instanceof Progress.Done done)) {
        add("queued %s", job);
      } else if (done.reason() != EndReason.SUCCEEDED) {
        add((done.run() == null ? "dropped %s: " : "ended %s: ") + word(done.reason()), job);
      }
    }
  }

  void print(Refusal refusal) {
    line("error %s: %s".formatted(word(refusal.kind()), refusal.getMessage()));
  }

  void print(JobView view) {
    String job = view.status().job().key().id();
    String pool = name(view.status().pool());
    if (view.standing() instanceof JobView.Waiting waiting) {
      line(
          "%s is number %s in %s, held by %s"
              .formatted(job, waiting.position(), pool, word(waiting.reason())));
    } else if (view.standing() instanceof JobView.Holding holding) {
      line("%s runs in %s with %s slots".formatted(job, pool, Math.round(holding.slots())));
    }
  }

  void printLoads(List<PoolStatus> pools) {
    for (PoolStatus pool : pools) {
      PoolStatus.Load load = pool.load().interactive().plus(pool.load().batch());
      line(
          "%s%s: %s running, %s pending"
              .formatted(
                  name(pool.id()),
                  pool.deleted() ? " (deleted)" : "",
                  load.running(),
                  load.pending()));
    }
  }

  void printLimits(PoolStatus pool) {
    PoolStatus.Limits is = pool.limits();
    line(
        "%s: own %s, borrowed %s, idle %s, threshold %s, limit %s, batch limit %s"
            .formatted(
                name(pool.id()),
                is.own(),
                is.borrowed(),
                is.idle(),
                is.threshold(),
                is.limit(),
                is.batchLimit()));
  }

  void printSlots(PoolStatus pool) {
    line(
        "%s: %s of %s slots allocated"
            .formatted(name(pool.id()), pool.slots().allocated(), pool.slots().capacity()));
  }

  static String name(PoolId pool) {
    if (pool instanceof ReservationId reservation) {
      return reservation.name();
    }
    return "on-demand-"
        + pool.project()
        + (pool.location().equals(Location.US) ? "" : "-" + pool.location());
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private void add(String newFormat, JobKey job) {
    if (!newFormat.equals(format)) {
      endLine();
    }
    format = newFormat;
    jobs.add(job);
  }

  private void line(String text) {
    endLine();
    lines.add(text);
  }

  private void endLine() {
    List<String> words = new ArrayList<>();
    while (!jobs.isEmpty()) {
      int length = 1;
      while (length < jobs.size() && jobs.get(length).equals(successor(jobs.get(length - 1)))) {
        length++;
      }
      List<JobKey> run = jobs.subList(0, length);
      words.addAll(
          length > LONGEST_SPELT_RUN
              ? List.of(run.get(0).id() + ".." + run.get(length - 1).id())
              : run.stream().map(JobKey::id).toList());
      run.clear();
    }
    if (!words.isEmpty()) {
      lines.add(format.formatted(String.join(" ", words)));
    }
  }

  private static JobKey successor(JobKey job) {
    String project = job.project().id();
    return new JobKey(
        job.project(), project + (Integer.parseInt(job.id().substring(project.length())) + 1));
  }
}
