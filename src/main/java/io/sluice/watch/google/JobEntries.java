package io.sluice.watch.google;

import io.sluice.model.Checks;
import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.JobState;
import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.ReservationId;
import io.sluice.stats.Coverage;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the entries of one listing, a page at a time. */
final class JobEntries {
  private static final Set<String> DML =
      Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE_TABLE");
  private static final Pattern QUEUE_TIMEOUT =
      Pattern.compile("(?i)queu\\w+ time[d ]*out|timed out.{0,40} queue");
  private static final Pattern OVERRIDE =
      Pattern.compile("projects/([^/]+)/locations/([^/]+)/reservations/([^/]+)");
  private static final long INSTANT_MS = 1_000;

  private final ProjectId project;

  // A backlog repeats the same few names, so each is checked and kept once.
  private final Map<String, Location> locations = new HashMap<>();
  private final Map<String, ReservationId> reservations = new HashMap<>();

  JobEntries(ProjectId project) {
    this.project = project;
  }

  /** Null for a load, copy or extract job, which is not in the query queue. */
  @Nullable ListedJob read(JsonNode entry) {
    JsonNode reference = entry.path("jobReference");
    JsonNode configuration = entry.path("configuration");
    if (configuration.isMissingNode() || reference.path("jobId").asString().isEmpty()) {
      throw new Failure(
          Coverage.ErrorReason.PERMISSION_DENIED,
          "The jobs of other users are redacted, so they cannot be counted.");
    }
    if (!configuration.has("query") && !configuration.path("jobType").asString().equals("QUERY")) {
      return null;
    }
    Location location =
        locations.computeIfAbsent(reference.path("location").asString("US"), Location::new);
    JsonNode statistics = entry.path("statistics");
    JobState state = Checks.oneOf("job state", entry.path("state").asString(), JobState.class);
    EndReason reason = state == JobState.DONE ? endReason(entry.path("errorResult")) : null;
    long createdAt = Long.parseLong(statistics.path("creationTime").asString());
    long startedAt = Math.max(createdAt, statistics.path("startTime").asLong());
    long endedAt =
        reason == null ? Job.NEVER : Math.max(startedAt, statistics.path("endTime").asLong());
    if (reason != null && !statistics.has("startTime")) {
      startedAt = endedAt;
    }
    boolean ran = reason == null ? state == JobState.RUNNING : ran(reason, endedAt - startedAt);
    long childJobs = statistics.path("numChildJobs").asLong();
    return new ListedJob(
        new ListedJob.Key(location, reference.path("jobId").asString()),
        pool(statistics, configuration, location),
        configuration.path("query").path("priority").asString().equalsIgnoreCase("BATCH")
            ? Priority.BATCH
            : Priority.INTERACTIVE,
        childJobs > 0 ? ListedJob.Nature.SCRIPT : nature(statistics, configuration),
        childJobs,
        createdAt,
        ran ? startedAt : Job.NEVER,
        endedAt,
        reason);
  }

  /** BigQuery gives a start time even to a job that goes straight from PENDING to DONE. */
  private static boolean ran(EndReason reason, long runMs) {
    return switch (reason) {
      case SUCCEEDED, FAILED -> true;
      case QUEUE_TIMEOUT -> runMs >= INSTANT_MS;
      case CANCELLED, JOB_TIMEOUT, RESERVATION_DELETED, LEASE_EXPIRED -> runMs > 0;
    };
  }

  /** BigQuery documents no form for a queue timeout, so the reason or the words may show one. */
  private static EndReason endReason(JsonNode error) {
    if (!error.isObject()) {
      return EndReason.SUCCEEDED;
    }
    String message = error.path("message").asString();
    return switch (error.path("reason").asString()) {
      case "stopped" -> message.contains("timed out") ? EndReason.JOB_TIMEOUT : EndReason.CANCELLED;
      case "timeout" -> timeout(message);
      case "invalid", "invalidQuery" -> EndReason.FAILED;
      default -> QUEUE_TIMEOUT.matcher(message).find() ? EndReason.QUEUE_TIMEOUT : EndReason.FAILED;
    };
  }

  /** Sluice's own service says which kind it was. */
  private static EndReason timeout(String message) {
    if (message.startsWith("Lease expired")) {
      return EndReason.LEASE_EXPIRED;
    }
    return message.startsWith("Reservation deleted")
        ? EndReason.RESERVATION_DELETED
        : EndReason.QUEUE_TIMEOUT;
  }

  private @Nullable PoolId pool(JsonNode statistics, JsonNode configuration, Location location) {
    String label = statistics.path("reservation_id").asString();
    if (reservations.containsKey(label) || ReservationId.isLabel(label)) {
      return orOnDemand(reservations.computeIfAbsent(label, ReservationId::parse));
    }
    String override = configuration.path("reservation").asString();
    if (override.equals("none")) {
      return new PoolId.OnDemand(project, location);
    }
    Matcher name = OVERRIDE.matcher(override);
    return name.matches()
        ? orOnDemand(new ReservationId(new ProjectId(name.group(1)), location, name.group(3)))
        : null;
  }

  private PoolId orOnDemand(ReservationId id) {
    return id.isNone() ? new PoolId.OnDemand(project, id.location()) : id;
  }

  private static ListedJob.Nature nature(JsonNode statistics, JsonNode configuration) {
    String statement = statistics.path("query").path("statementType").asString();
    if (statement.equals("SCRIPT")) {
      return ListedJob.Nature.SCRIPT;
    }
    if (DML.contains(statement) || configuration.path("query").path("continuous").asBoolean()) {
      return ListedJob.Nature.SPECIAL;
    }
    return statement.isEmpty() ? ListedJob.Nature.UNTOLD : ListedJob.Nature.PLAIN;
  }
}
