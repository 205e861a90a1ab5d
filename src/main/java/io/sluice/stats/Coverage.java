package io.sluice.stats;

import io.sluice.model.PoolId;
import java.util.List;
import java.util.Map;

/** How much of BigQuery a watch sees. */
public record Coverage(List<Project> projects, List<Pool> pools) {
  /** Why a poll failed. */
  public enum ErrorReason {
    UNAUTHENTICATED,
    PERMISSION_DENIED,
    NOT_FOUND,
    RATE_LIMITED,
    /** A server error, a broken connection or no answer in time. */
    UNAVAILABLE,
    /** The answer says that it lacks some locations. */
    UNREACHABLE,
    /** The request was turned down as wrong, or the answer cannot be read. */
    INVALID
  }

  /**
   * The polls of one project.
   *
   * @param completeAt when the last complete one ended; 0 before the first; unknown if its jobs are
   *     not watched
   */
  public record Project(String name, long completeAt, Map<ErrorReason, Long> errors) {}

  /** A pool is complete when every project known to use it is watched and fresh. */
  public record Pool(PoolId id, boolean complete) {}
}
