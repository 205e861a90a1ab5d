package io.sluice.store;

import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobError;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import java.sql.SQLException;
import java.util.List;

/** Writes what happens to jobs. A job's details are written once, and copied when it ends. */
final class JobWriter {
  private static final String DETAILS = "request_id, labels, submitted_reservation";

  private static final String INSERT =
      "INSERT INTO live_jobs (%s, %s, %s, commit_number) VALUES (%s?)"
          .formatted(JobReader.FIXED, DETAILS, JobReader.PROGRESS, "?, ".repeat(20));
  private static final String UPDATE =
      "UPDATE live_jobs SET (%s, commit_number) = (?, ?, ?, ?, ?, ?) WHERE sequence = ?"
          .formatted(JobReader.PROGRESS);
  private static final String ARCHIVE =
      ("INSERT INTO finished_jobs (%1$s, %2$s, %3$s, %4$s, position, id_key)"
              + " SELECT %1$s, %2$s, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM live_jobs WHERE sequence = ?")
          .formatted(JobReader.FIXED, DETAILS, JobReader.PROGRESS, JobReader.ENDING);
  private static final String DELETE = "DELETE FROM live_jobs WHERE sequence = ?";

  private final Session session;

  JobWriter(Session session) {
    this.session = session;
  }

  void write(Event.JobEvent event, Stamp stamp) throws SQLException {
    JobStatus status = event.status();
    Job job = status.job();
    String reservation = Columns.reservationOf(status.placement());
    long generation = status.placement().generation();
    Progress.Running run = status.run();
    Long startedAt = run == null ? null : run.startedAt();
    int tries = run == null ? 0 : run.tries();
    EndReason stopping = run == null ? null : run.stopping();

    if (event instanceof Event.JobSubmitted submitted) {
      JobRequest request = job.request();
      session.batch(
          INSERT,
          job.sequence(),
          job.project().id(),
          job.key().id(),
          request.location().name(),
          job.kind(),
          job.priority(),
          job.creator().name(),
          job.createdAt(),
          job.queueTimeout().millis(),
          request.jobTimeoutMs(),
          request.leaseTtlMs(),
          request.trace() == null ? null : request.trace().traceparent(),
          submitted.details().requestId(),
          Columns.of(submitted.details().labels()),
          reservation,
          reservation,
          generation,
          startedAt,
          tries,
          stopping,
          stamp.commitNumber);
    } else if (status.progress() instanceof Progress.Done done) {
      JobError failure = done.failure();
      session.batch(
          ARCHIVE,
          reservation,
          generation,
          startedAt,
          tries,
          stopping,
          done.endedAt(),
          done.reason(),
          failure == null ? null : failure.reason(),
          failure == null ? null : failure.message(),
          stamp.nextPosition(),
          IdKeys.of(job.key()),
          job.sequence());
      session.batch(DELETE, job.sequence());
    } else {
      session.batch(
          UPDATE,
          reservation,
          generation,
          startedAt,
          tries,
          stopping,
          stamp.commitNumber,
          job.sequence());
    }
  }

  /**
   * Running the statements kind by kind is safe, because a job only ever meets them in this order.
   */
  void flush() throws SQLException {
    for (String statement : List.of(INSERT, UPDATE, ARCHIVE, DELETE)) {
      session.flush(statement);
    }
  }
}
