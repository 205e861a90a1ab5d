package io.sluice.store;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.JobError;
import io.sluice.model.JobKey;
import io.sluice.model.JobKind;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.Placement;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.TraceContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads jobs back. */
final class JobReader {
  // Read by position, which is much the faster: keep these lists and the readers below in step.
  static final String FIXED =
      "sequence, project, job_id, location, kind, priority, creator, created_at,"
          + " queue_timeout_ms, job_timeout_ms, lease_ttl_ms, trace_parent";
  static final String PROGRESS = "reservation, generation, started_at, tries, stop_reason";
  static final String ENDING = "ended_at, end_reason, error_reason, error_message";

  private static final String UNFINISHED =
      "SELECT %s, %s FROM live_jobs ORDER BY sequence".formatted(FIXED, PROGRESS);
  private static final String FINISHED =
      "SELECT %s, %s, %s FROM finished_jobs WHERE id_key = ? AND project = ? AND job_id = ?"
          .formatted(FIXED, PROGRESS, ENDING);

  private final Session session;

  // A million jobs share a few of each, and the engine keeps the instances that it is given.
  private final Map<String, ProjectId> projects = new HashMap<>();
  private final Map<String, Location> locations = new HashMap<>();
  private final Map<String, Principal> creators = new HashMap<>();
  private final Map<Long, QueueTimeout> timeouts = new HashMap<>();

  /** Use one for each task, since it remembers the names that it has met. */
  JobReader(Session session) {
    this.session = session;
  }

  void forEachUnfinished(Consumer<JobStatus> reader) throws SQLException {
    QueueMoves moves = QueueMoves.read(session);
    session.query(
        UNFINISHED,
        row -> {
          Job job = job(row);
          Placement placement = placement(job, row);
          Progress.Running run = run(row);
          reader.accept(
              run == null
                  ? new JobStatus(job, moves.follow(job, placement), Progress.PENDING)
                  : new JobStatus(job, placement, run));
        });
  }

  Map<JobKey, JobStatus> findFinished(Collection<JobKey> keys) throws SQLException {
    Map<JobKey, JobStatus> found = new HashMap<>();
    for (JobKey key : keys) {
      session.query(
          FINISHED,
          row -> {
            Job job = job(row);
            found.put(key, new JobStatus(job, placement(job, row), ending(row)));
          },
          IdKeys.of(key),
          key.project().id(),
          key.id());
    }
    return found;
  }

  private Job job(ResultSet row) throws SQLException {
    JobRequest request =
        new JobRequest(
            new JobKey(
                projects.computeIfAbsent(row.getString(2), ProjectId::new), row.getString(3)),
            locations.computeIfAbsent(row.getString(4), Location::new),
            JobKind.valueOf(row.getString(5)),
            Priority.valueOf(row.getString(6)),
            row.getLong(11),
            row.getLong(10),
            TraceContext.parse(row.getString(12)));
    return new Job(
        row.getLong(1),
        request,
        creators.computeIfAbsent(row.getString(7), Principal::new),
        row.getLong(8),
        timeouts.computeIfAbsent(row.getLong(9), QueueTimeout::new));
  }

  private static Placement placement(Job job, ResultSet row) throws SQLException {
    return Columns.placement(job.request().regionalProject(), row.getString(13), row.getLong(14));
  }

  private static Progress.@Nullable Running run(ResultSet row) throws SQLException {
    long startedAt = row.getLong(15);
    if (row.wasNull()) {
      return null;
    }
    String stopping = row.getString(17);
    return new Progress.Running(
        startedAt, row.getInt(16), stopping == null ? null : EndReason.valueOf(stopping));
  }

  private static Progress.Done ending(ResultSet row) throws SQLException {
    String errorReason = row.getString(20);
    return new Progress.Done(
        run(row),
        row.getLong(18),
        EndReason.valueOf(row.getString(19)),
        errorReason == null ? null : new JobError(errorReason, row.getString(21)));
  }
}
