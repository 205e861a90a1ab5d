package io.sluice.http.leases;

import io.sluice.http.wire.JsonWriter;
import io.sluice.model.Job;
import io.sluice.model.JobError;
import io.sluice.model.JobKind;
import io.sluice.model.JobStatus;
import io.sluice.model.JobView;
import io.sluice.model.Progress;
import io.sluice.model.ReservationId;
import java.util.Locale;

/** A job as {@code /api/v1} shows it. A field that does not apply is left out. */
public final class JobJson {
  private JobJson() {}

  public static void write(JsonWriter out, JobView view) {
    JobStatus status = view.status();
    Job job = status.job();
    out.text("project", job.project().id());
    out.text("location", job.request().location().name());
    out.text("jobId", job.key().id());
    out.text("priority", job.priority().name());
    out.text("state", status.state().name());
    if (status.pool() instanceof ReservationId reservation) {
      out.text("reservationId", reservation.label());
    }
    writeStanding(out, view);
    writeEnding(out, status);
    out.text("kind", job.kind().name());
    if (job.kind() == JobKind.LEASE) {
      out.integer("ttlMs", job.request().leaseTtlMs());
    }
    writeTimes(out, status);
  }

  /** A reason in the lower case that the metrics use too. */
  public static String word(Enum<?> reason) {
    return reason.name().toLowerCase(Locale.ROOT);
  }

  private static void writeStanding(JsonWriter out, JobView view) {
    if (view.standing() instanceof JobView.Waiting waiting) {
      out.text("waitReason", word(waiting.reason()));
      out.integer("position", waiting.position());
    } else if (view.standing() instanceof JobView.Holding holding) {
      out.number("slots", holding.slots());
    }
  }

  private static void writeEnding(JsonWriter out, JobStatus status) {
    if (status.progress() instanceof Progress.Running running && running.stopping() != null) {
      out.flag("cancelRequested", true);
      out.text("stopReason", word(running.stopping()));
    } else if (status.progress() instanceof Progress.Done done) {
      out.text("endReason", word(done.reason()));
    }
    JobError error = status.error();
    if (error != null) {
      out.object(
          "error",
          inner -> {
            inner.text("reason", error.reason());
            inner.text("message", error.message());
          });
    }
  }

  private static void writeTimes(JsonWriter out, JobStatus status) {
    Job job = status.job();
    out.integer("creationTime", job.createdAt());
    Progress.Running run = status.run();
    if (run != null) {
      out.integer("startTime", run.startedAt());
    }
    if (status.progress() instanceof Progress.Done done) {
      out.integer("endTime", done.endedAt());
      return;
    }
    if (run == null) {
      out.integer("queueDeadline", job.queueDeadline());
    }
    if (job.jobDeadline() != Job.NEVER) {
      out.integer("jobDeadline", job.jobDeadline());
    }
  }
}
