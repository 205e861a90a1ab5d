package io.sluice.client;

import io.sluice.model.JobKind;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import java.time.Duration;

/**
 * One project's made-up jobs. Their rate is a wave that starts at its crest.
 *
 * @param troughPerSecond jobs a second at the quietest
 * @param crestPerSecond jobs a second at the busiest
 * @param meanRun how long a job holds its place, on average
 */
public record Workload(
    ProjectId project,
    Location location,
    JobKind kind,
    Priority priority,
    double troughPerSecond,
    double crestPerSecond,
    Duration period,
    Duration meanRun) {

  double perSecondAt(Duration elapsed) {
    double height = (1 + Math.cos(2 * Math.PI * elapsed.toMillis() / period.toMillis())) / 2;
    // Squared, so that lulls are long enough for a queue to drain.
    return troughPerSecond + (crestPerSecond - troughPerSecond) * height * height;
  }
}
