package io.sluice.client;

import io.sluice.model.GeneratedIds;
import io.sluice.model.JobKey;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What a holder asks for.
 *
 * @param location null for the service's default
 * @param ttl how long the place is kept for a silent holder
 * @param jobTimeout zero for none
 */
public record LeaseRequest(
    JobKey key,
    @Nullable Location location,
    Priority priority,
    Duration ttl,
    Duration jobTimeout,
    Labels labels) {

  public static JobKey newKey(ProjectId project) {
    return new JobKey(project, newId());
  }

  /** An id that no other client picks. It starts with the time, which the store indexes cheaply. */
  static String newId() {

    // Processes that start together seed their generators from much the same time.
    long bits = ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid();
    return GeneratedIds.of(System.currentTimeMillis(), bits);
  }
}
