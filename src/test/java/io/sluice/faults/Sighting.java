package io.sluice.faults;

import io.sluice.model.JobState;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A job as one answer showed it, in the terms that leases, the jobs API and the views share. What
 * has not happened is 0 or empty.
 *
 * @param error its reason
 */
record Sighting(
    String id,
    JobState state,
    long createdAt,
    long startedAt,
    long endedAt,
    String error,
    String reservation) {

  static final String VIEW_COLUMNS =
      """
      job_id, state, UNIX_MILLIS(creation_time),
      IF(total_slot_ms IS NULL, NULL, UNIX_MILLIS(start_time)), UNIX_MILLIS(end_time),
      error_result.reason, reservation_id\
      """;

  static Sighting ofLease(JsonNode lease) {
    return of(lease, lease, lease, lease.path("error"), lease.path("reservationId"));
  }

  static Sighting ofJob(JsonNode job) {
    JsonNode status = job.required("status");
    JsonNode statistics = job.required("statistics");
    return of(
        job.required("jobReference"),
        status,
        statistics,
        status.path("errorResult"),
        statistics.path("reservation_id"));
  }

  /** From a row of {@link #VIEW_COLUMNS}. */
  static Sighting ofRow(List<String> row) {
    return new Sighting(
        row.get(0),
        JobState.valueOf(row.get(1)),
        Long.parseLong(row.get(2)),
        Long.parseLong("0" + row.get(3)),
        Long.parseLong("0" + row.get(4)),
        row.get(5),
        row.get(6));
  }

  private static Sighting of(
      JsonNode reference, JsonNode status, JsonNode times, JsonNode error, JsonNode reservation) {
    return new Sighting(
        reference.required("jobId").asString(),
        JobState.valueOf(status.required("state").asString()),
        times.required("creationTime").asLong(),
        times.path("startTime").asLong(),
        times.path("endTime").asLong(),
        error.path("reason").asString(),
        reservation.asString());
  }
}
