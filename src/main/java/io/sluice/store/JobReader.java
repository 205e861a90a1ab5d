package io.sluice.store;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobFilter;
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
import io.sluice.model.ReservationId;
import io.sluice.model.TraceContext;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads jobs back. */
final class JobReader {
  // Read by position, which is much the faster: keep these lists and the readers below in step.
  static final String FIXED =
      "sequence, project, job_id, location, kind, priority, creator, created_at,"
          + " queue_timeout_ms, job_timeout_ms, lease_ttl_ms, trace_parent";
  static final String DETAILS = "request_id, labels, query, statement_type, query_options";
  static final String PROGRESS = "reservation, generation, started_at, tries, stop_reason";
  static final String ENDING = "ended_at, end_reason, error_reason, error_message";

  private static final String UNFINISHED =
      "SELECT %s, %s FROM live_jobs ORDER BY sequence".formatted(FIXED, PROGRESS);
  private static final String FINISHED =
      "SELECT %s, %s, %s FROM finished_jobs WHERE ".formatted(FIXED, PROGRESS, ENDING);
  private static final String HAS_KEY = "id_key = ? AND project = ? AND job_id = ?";
  // Together, since each statement is a round trip to PostgreSQL.
  private static final int KEYS_AT_ONCE = 32;
  private static final List<String> FINISHED_BY_KEYS =
      IntStream.range(0, KEYS_AT_ONCE)
          .mapToObj(more -> FINISHED + "id_key IN (?" + ", ?".repeat(more) + ")")
          .toList();
  private static final String NEWEST_FIRST =
      " AND created_at >= ? AND (created_at, sequence) < (?, ?)"
          + " ORDER BY created_at DESC, sequence DESC LIMIT ?";
  // Each names the condition of one index. Given the choice, SQLite takes the project's for both.
  static final String FINISHED_IN_PROJECT =
      FINISHED + "project = ? AND sequence > 0" + NEWEST_FIRST;
  static final String FINISHED_OF_CREATOR =
      FINISHED + "project = ? AND creator = ? AND sequence <> 0" + NEWEST_FIRST;
  private static final String DETAILS_OF_JOB =
      "SELECT %1$s FROM live_jobs WHERE sequence = ? UNION ALL SELECT %1$s FROM finished_jobs WHERE %2$s"
          .formatted(DETAILS, HAS_KEY);

  private final Session session;

  // A million jobs share a few of each, and the engine keeps the instances that it is given.
  private final Map<String, ProjectId> projects = new HashMap<>();
  private final Map<String, Location> locations = new HashMap<>();
  private final Map<String, ReservationId> reservations = new HashMap<>();
  private final Map<String, Principal> creators = new HashMap<>();
  private final Map<Long, QueueTimeout> timeouts = new HashMap<>();

  /** Use one for each task, since it remembers the names that it has met. */
  JobReader(Session session) {
    this.session = session;
  }

  void forEachUnfinished(Consumer<JobStatus> reader) throws SQLException {
    QueueMoves moves = QueueMoves.read(session);
    session.query(UNFINISHED, row -> reader.accept(unfinished(row, moves)));
  }

  JobStatus unfinished(ResultSet row, QueueMoves moves) throws SQLException {
    Job job = job(row);
    Placement placement = placement(job, row);
    Progress.Running run = run(row);
    return run == null
        ? new JobStatus(job, moves.follow(job, placement), Progress.PENDING)
        : new JobStatus(job, placement, run);
  }

  Map<JobKey, JobStatus> findFinished(Collection<JobKey> keys) throws SQLException {
    Set<JobKey> wanted = new HashSet<>(keys);
    Map<JobKey, JobStatus> found = new HashMap<>();
    Object[] idKeys = wanted.stream().map(IdKeys::of).distinct().toArray();
    for (int from = 0; from < idKeys.length; from += KEYS_AT_ONCE) {
      Object[] some =
          Arrays.copyOfRange(idKeys, from, Math.min(idKeys.length, from + KEYS_AT_ONCE));
      session.query(
          FINISHED_BY_KEYS.get(some.length - 1),
          row -> {
            JobStatus job = finished(row);
            if (wanted.contains(job.job().key())) {
              found.put(job.job().key(), job);
            }
          },
          some);
    }
    return found;
  }

  /** The newest finished jobs that the filter wants, whatever its states. */
  List<JobStatus> finished(JobFilter filter, int most) throws SQLException {
    JobFilter.Cursor before = filter.after();
    if (before == null || before.createdAt() > filter.createdUntil()) {
      before = new JobFilter.Cursor(filter.createdUntil(), Long.MAX_VALUE);
    }
    Principal creator = filter.creator();
    List<Object> values = new ArrayList<>(List.of(filter.project().id()));
    if (creator != null) {
      values.add(creator.name());
    }
    values.addAll(List.of(filter.createdFrom(), before.createdAt(), before.sequence(), most));
    List<JobStatus> jobs = new ArrayList<>();
    session.query(
        creator == null ? FINISHED_IN_PROJECT : FINISHED_OF_CREATOR,
        row -> jobs.add(finished(row)),
        values.toArray());
    return jobs;
  }

  JobStatus finished(ResultSet row) throws SQLException {
    Job job = job(row);
    return new JobStatus(job, placement(job, row), ending(row));
  }

  @Nullable JobDetails details(Job job) throws SQLException {
    List<JobDetails> found = new ArrayList<>(1);
    session.query(
        DETAILS_OF_JOB,
        row -> found.add(details(row)),
        job.sequence(),
        IdKeys.of(job.key()),
        job.project().id(),
        job.key().id());
    return found.isEmpty() ? null : found.get(0);
  }

  private static JobDetails details(ResultSet row) throws SQLException {
    String text = row.getString(3);
    return new JobDetails(
        Columns.labels(row.getString(2)),
        row.getString(1),
        text == null
            ? null
            : QueryOptions.read(text, row.getString(4), Columns.json(row.getString(5))));
  }

  private Job job(ResultSet row) throws SQLException {
    JobRequest request =
        new JobRequest(
            new JobKey(
                projects.computeIfAbsent(text(row.getBytes(2)), ProjectId::new),
                text(row.getBytes(3))),
            locations.computeIfAbsent(text(row.getBytes(4)), Location::new),
            JobKind.valueOf(text(row.getBytes(5))),
            Priority.valueOf(text(row.getBytes(6))),
            row.getLong(11),
            row.getLong(10),
            TraceContext.parse(row.getString(12)));
    return new Job(
        row.getLong(1),
        request,
        creators.computeIfAbsent(text(row.getBytes(7)), Principal::new),
        row.getLong(8),
        timeouts.computeIfAbsent(row.getLong(9), QueueTimeout::new));
  }

  /** Quicker than getString, for which SQLite's driver makes a direct buffer each time. */
  private static String text(byte[] column) {
    return new String(column, StandardCharsets.UTF_8);
  }

  private Placement placement(Job job, ResultSet row) throws SQLException {
    byte[] label = row.getBytes(13);
    return label == null
        ? Placement.onDemand(job.project(), job.request().location())
        : new Placement(
            reservations.computeIfAbsent(text(label), ReservationId::parse), row.getLong(14));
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
