package io.sluice.model;

/**
 * The pool that a job is in.
 *
 * @param generation tells a reservation from a deleted one of the same name; 0 on demand
 */
public record Placement(PoolId pool, long generation) {
  public static Placement onDemand(ProjectId project, Location location) {
    return new Placement(new PoolId.OnDemand(project, location), 0);
  }
}
