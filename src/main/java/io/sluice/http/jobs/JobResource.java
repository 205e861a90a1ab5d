package io.sluice.http.jobs;

import io.sluice.http.wire.JsonWriter;
import io.sluice.model.Job;
import io.sluice.model.JobError;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.JobState;
import io.sluice.model.JobStatus;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.Progress;
import io.sluice.model.ProjectId;
import io.sluice.model.QueryDetails;
import io.sluice.model.QuerySpec;
import io.sluice.model.ReservationId;
import io.sluice.model.TableId;
import io.sluice.query.Queries;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job as BigQuery's API describes it. What Sluice does not measure, such as bytes processed, is
 * left out. A lease is a query job with no text.
 */
final class JobResource {
  private static final QueryDetails LEASE =
      new QueryDetails(QuerySpec.of(""), "LEASE", false, null);
  // On these, Google's clients repeat the call or submit the query again, for many minutes.
  private static final Pattern RETRIED =
      Pattern.compile("(?i)(job)?(backendError|internalError|rateLimitExceeded)|badGateway");

  private JobResource() {}

  static void write(JsonWriter out, JobRecord record) {
    out.text("kind", "bigquery#job");
    writeCore(out, record);
    writeDetails(out, record);
  }

  /** An entry of {@code jobs.list}. */
  static void writeListed(JsonWriter out, JobRecord record, boolean full) {
    out.text("kind", "bigquery#job");
    writeCore(out, record);
    out.text("state", record.status().state().name());
    error(record).ifPresent(error -> out.object("errorResult", inner -> writeError(inner, error)));
    if (full) {
      writeDetails(out, record);
    }
  }

  /** A dry run creates no job, so it has no id and no times. */
  static void writeDryRun(JsonWriter out, Queries.Submission submission, Queries.DryRun plan) {
    out.text("kind", "bigquery#job");
    writeReference(out, submission.project(), plan.location(), null);
    out.object(
        "configuration",
        configuration -> {
          configuration.flag("dryRun", true);
          writeSettings(configuration, submission.labels(), submission.jobTimeoutMs());
          QuerySpec spec = submission.query();
          configuration.object(
              "query",
              query ->
                  writeQuery(
                      query,
                      submission.project(),
                      spec,
                      submission.priority(),
                      spec.destination()));
        });
    out.object("status", status -> status.text("state", JobState.DONE.name()));
    out.object(
        "statistics",
        statistics ->
            statistics.object(
                "query",
                query -> {
                  query.text("statementType", plan.statementType());
                  RowJson.writeSchema(query, plan.schema());
                }));
  }

  static void writeReference(JsonWriter out, JobRecord record) {
    JobRequest job = record.status().job().request();
    writeReference(out, job.key().project(), job.location(), job.key().id());
  }

  static void writeReference(
      JsonWriter out, ProjectId project, Location location, @Nullable String jobId) {
    out.object(
        "jobReference",
        reference -> {
          reference.text("projectId", project.id());
          if (jobId != null) {
            reference.text("jobId", jobId);
          }
          reference.text("location", location.name());
        });
  }

  /** A job that has not started has no {@code startTime}, even once it has ended. */
  static void writeTimes(JsonWriter out, JobStatus status) {
    out.int64("creationTime", status.job().createdAt());
    Progress.Running run = status.run();
    if (run != null) {
      out.int64("startTime", run.startedAt());
    }
    if (status.progress() instanceof Progress.Done done) {
      out.int64("endTime", done.endedAt());
    }
  }

  static void writeAffectedRows(JsonWriter out, JobRecord record) {
    if (record.affectedRows() != null) {
      out.int64("numDmlAffectedRows", record.affectedRows());
    }
  }

  /** Why the job failed, with a reason that makes no client try again. */
  static Optional<JobError> error(JobRecord record) {
    return Optional.ofNullable(record.status().error())
        .map(error ->
            RETRIED.matcher(error.reason()).matches() ? JobError.reported(error.message()) : error);
  }

  static QueryDetails query(JobRecord record) {
    return Objects.requireNonNullElse(record.details().query(), LEASE);
  }

  private static void writeCore(JsonWriter out, JobRecord record) {
    JobStatus status = record.status();
    out.text("id", status.job().request().qualifiedId());
    writeReference(out, record);
    out.object(
        "statistics",
        statistics -> {
          writeTimes(statistics, status);
          if (status.pool() instanceof ReservationId reservation) {
            statistics.text("reservation_id", reservation.label());
          }
          statistics.object(
              "query",
              query -> {
                query.text("statementType", query(record).statementType());
                writeAffectedRows(query, record);
              });
        });
  }

  private static void writeDetails(JsonWriter out, JobRecord record) {
    Job job = record.status().job();
    out.text("user_email", job.creator().name());
    out.object("status", status -> writeStatus(status, record));
    out.object(
        "configuration",
        configuration -> {
          writeSettings(configuration, record.details().labels(), job.request().jobTimeoutMs());
          QuerySpec spec = query(record).spec();
          TableId destination =
              spec.destination() != null ? spec.destination() : ResultTable.of(record).orElse(null);
          configuration.object(
              "query",
              query -> writeQuery(query, job.project(), spec, job.priority(), destination));
        });
  }

  private static void writeStatus(JsonWriter out, JobRecord record) {
    out.text("state", record.status().state().name());
    error(record)
        .ifPresent(error -> {
          out.object("errorResult", inner -> writeError(inner, error));
          out.objects("errors", List.of(error), JobResource::writeError);
        });
  }

  private static void writeError(JsonWriter out, JobError error) {
    out.text("reason", error.reason());
    out.text("message", error.message());
  }

  private static void writeSettings(JsonWriter out, Labels labels, long jobTimeoutMs) {
    out.text("jobType", "QUERY");
    if (jobTimeoutMs != 0) {
      out.int64("jobTimeoutMs", jobTimeoutMs);
    }
    if (!labels.entries().isEmpty()) {
      out.object("labels", inner -> labels.entries().forEach(inner::text));
    }
  }

  private static void writeQuery(
      JsonWriter out,
      ProjectId project,
      QuerySpec spec,
      Priority priority,
      @Nullable TableId destination) {
    out.text("query", spec.text());
    out.text("priority", priority.name());
    out.flag("useLegacySql", spec.legacySql());
    Parameters.write(out, spec.parameters());
    String defaultDataset = spec.defaultDataset();
    if (defaultDataset != null) {
      out.object("defaultDataset", name -> writeDataset(name, project, defaultDataset));
    }
    if (destination != null) {
      out.object(
          "destinationTable",
          name -> {
            writeDataset(name, destination.project(), destination.dataset());
            name.text("tableId", destination.table());
          });
    }
  }

  private static void writeDataset(JsonWriter out, ProjectId project, String dataset) {
    out.text("projectId", project.id());
    out.text("datasetId", dataset);
  }
}
