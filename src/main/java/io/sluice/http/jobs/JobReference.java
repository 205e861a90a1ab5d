package io.sluice.http.jobs;

import io.sluice.http.wire.Request;
import io.sluice.model.JobKey;
import io.sluice.model.JobRecord;
import io.sluice.model.Location;
import io.sluice.model.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * The job that a request names.
 *
 * @param location null to find it wherever it is
 */
record JobReference(JobKey key, @Nullable Location location) {
  static JobReference of(Request request) {
    return new JobReference(
        new JobKey(request.project(), request.variable("jobId")),
        request.query().text("location").map(Location::new).orElse(null));
  }

  /** As in BigQuery, a job is not found in another location than its own. */
  JobRecord confirm(JobRecord job) {
    Location actual = job.status().job().request().location();
    if (location != null && !location.equals(actual)) {
      throw Refusal.notFound(
          "Job %s:%s.%s. The job of that id is in %s."
              .formatted(key.project(), location, key.id(), actual));
    }
    return job;
  }
}
