package io.sluice.engine;

import io.sluice.model.QueueTimeout;
import org.jspecify.annotations.Nullable;

/**
 * Waiting jobs that differ only in age. So its first job is at once the next to start, the oldest,
 * and the nearest to its queue timeout, and no reading has to look further. A lane is never empty.
 */
final class Lane extends JobList {
  final JobClass jobClass;
  final QueueTimeout timeout;
  int lineHandle;

  /** Another lane of the same queue, in no particular order. */
  @Nullable Lane next;

  Lane(ProjectQueue queue, JobClass jobClass, QueueTimeout timeout) {
    super(queue);
    this.jobClass = jobClass;
    this.timeout = timeout;
  }

  LiveJob first() {
    return get(0);
  }
}
