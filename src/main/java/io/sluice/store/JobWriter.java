package io.sluice.store;

import static java.util.Objects.requireNonNull;

import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import io.sluice.model.QueryDetails;
import java.sql.SQLException;
import java.util.List;

/** Writes what happens to jobs. A job's details are written once, and copied when it ends. */
final class JobWriter {
  private static final String GIVEN =
      JobReader.FIXED + ", " + JobReader.DETAILS + ", submitted_reservation";

  private static final String INSERT =
      "INSERT INTO live_jobs (%s, %s, commit_number) VALUES (%s?)"
          .formatted(GIVEN, JobReader.PROGRESS, "?, ".repeat(23));
  private static final String UPDATE =
      "UPDATE live_jobs SET (%s, commit_number) = (?, ?, ?, ?, ?, ?) WHERE sequence = ?"
          .formatted(JobReader.PROGRESS);
  private static final String ARCHIVE =
      ("INSERT INTO finished_jobs (%1$s, %2$s, %3$s, position, id_key)"
              + " SELECT %1$s, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM live_jobs WHERE sequence = ?")
          .formatted(GIVEN, JobReader.PROGRESS, JobReader.ENDING);
  private static final String DELETE = "DELETE FROM live_jobs WHERE sequence = ?";

  private final Session session;

  JobWriter(Session session) {
    this.session = session;
  }

  void write(Event.JobEvent event, Stamp stamp) throws SQLException {
    JobStatus status = event.status();
    if (event instanceof Event.JobSubmitted submitted) {
      insert(status, submitted.details(), stamp);
    } else if (status.progress() instanceof Progress.Done done) {
      archive(status, done, stamp);
    } else {
      Progress.Running run = requireNonNull(status.run());
      session.batch(
          UPDATE,
          Columns.reservationOf(status.placement()),
          status.placement().generation(),
          run.startedAt(),
          run.tries(),
          run.stopping(),
          stamp.commitNumber,
          status.job().sequence());
    }
  }

  void write(Event.JobBypassed event, Stamp stamp) throws SQLException {
    insert(event.status(), event.details(), stamp);
    archive(event.status(), (Progress.Done) event.status().progress(), stamp);
    // At once, since the next such job has the same sequence number.
    flush();
  }

  private void insert(JobStatus status, JobDetails details, Stamp stamp) throws SQLException {
    Job job = status.job();
    JobRequest request = job.request();
    QueryDetails query = details.query();
    String reservation = Columns.reservationOf(status.placement());
    Progress.Running run = status.run();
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
        details.requestId(),
        Columns.of(details.labels()),
        query == null ? null : query.spec().text(),
        query == null ? null : query.statementType(),
        query == null ? null : QueryOptions.of(query),
        reservation,
        reservation,
        status.placement().generation(),
        run == null ? null : run.startedAt(),
        run == null ? 0 : run.tries(),
        null,
        stamp.commitNumber);
  }

  private void archive(JobStatus status, Progress.Done done, Stamp stamp) throws SQLException {
    Progress.Running run = done.run();
    JobError failure = done.failure();
    session.batch(
        ARCHIVE,
        Columns.reservationOf(status.placement()),
        status.placement().generation(),
        run == null ? null : run.startedAt(),
        run == null ? 0 : run.tries(),
        run == null ? null : run.stopping(),
        done.endedAt(),
        done.reason(),
        failure == null ? null : failure.reason(),
        failure == null ? null : failure.message(),
        stamp.nextPosition(),
        IdKeys.of(status.job().key()),
        status.job().sequence());
    session.batch(DELETE, status.job().sequence());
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
