package io.sluice.stats;

import io.sluice.model.PoolId;
import io.sluice.model.Priority;
import io.sluice.model.RegionalProject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A project in use in one location, with the pools that it has used lately. */
final class TrackedProject extends Member<ProjectSeries> {
  /** The project's presence in one pool. */
  final class Stay {
    final TrackedPool pool;
    private int jobsHere;
    private long activeHereAt;

    private Stay(TrackedPool pool) {
      this.pool = pool;
    }

    TrackedProject project() {
      return TrackedProject.this;
    }

    LaneCounters counters(Priority priority) {
      return pool.series.lanes.get(priority);
    }

    /** Changes the counts of running and pending jobs. Even no change is a sign of life. */
    void add(Priority priority, int running, int pending, long now) {
      pool.add(priority, running, pending, now);
      jobsHere += running + pending;
      jobs += running + pending;
      activeHereAt = now;
      activeAt = now;
    }

    /** The earliest time at which it may be forgotten. */
    long endsAt(long now) {
      return (jobsHere > 0 ? now : activeHereAt) + Series.LINGER_MS;
    }
  }

  /** Nearly always one. */
  final List<Stay> stays = new ArrayList<>(1);

  /** When to look for stays that have ended. */
  long reviewAt;

  TrackedProject(RegionalProject id, ProjectSeries series, long now) {
    super(id, series, now);
    this.reviewAt = now + Series.LINGER_MS;
  }

  @Nullable Stay stayIn(PoolId pool) {
    for (int i = 0; i < stays.size(); i++) {
      if (stays.get(i).pool.id.equals(pool)) {
        return stays.get(i);
      }
    }
    return null;
  }

  Stay enter(TrackedPool pool) {
    Stay stay = new Stay(pool);
    stays.add(stay);
    return stay;
  }
}
