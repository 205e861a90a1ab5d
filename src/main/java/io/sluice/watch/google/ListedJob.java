package io.sluice.watch.google;

import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.Location;
import io.sluice.model.PoolId;
import io.sluice.model.Priority;
import org.jspecify.annotations.Nullable;

/**
 * A query job as a listing showed it.
 *
 * @param pool null if the job names none
 * @param childJobs how many jobs a script has made
 * @param startedAt {@link Job#NEVER} if it has not run
 * @param endedAt {@link Job#NEVER} if it has not ended
 * @param endReason null if it has not ended
 */
public record ListedJob(
    Key key,
    @Nullable PoolId pool,
    Priority priority,
    Nature nature,
    long childJobs,
    long createdAt,
    long startedAt,
    long endedAt,
    @Nullable EndReason endReason) {

  /** A job's identity in its project. */
  public record Key(Location location, String id) {}

  /** What a job is known to be. */
  public enum Nature {
    /** The listing has no statement type, so it may yet prove to be any of the others. */
    UNTOLD,
    /** If it waits, it waits for a place in its pool. */
    PLAIN,
    /** DML or a continuous query, which may wait for its table or for slots of another kind. */
    SPECIAL,
    /** Its statements are jobs of their own, which only a listing of its children shows. */
    SCRIPT
  }

  public boolean hasStarted() {
    return startedAt != Job.NEVER;
  }

  public boolean isDone() {
    return endReason != null;
  }

  public boolean mayBeScript() {
    return isScript() || nature == Nature.UNTOLD;
  }

  public boolean isScript() {
    return nature == Nature.SCRIPT;
  }
}
