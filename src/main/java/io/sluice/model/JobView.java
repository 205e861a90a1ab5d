package io.sluice.model;

/** A job with what is computed on reading it. */
public record JobView(JobStatus status, Standing standing) {
  /** The view of a job that has ended. */
  public static JobView ended(JobStatus status) {
    return new JobView(status, new Ended());
  }

  /** How a job stands in its pool. */
  public sealed interface Standing {}

  /**
   * It waits.
   *
   * @param position 1 is next in its project, pool and priority
   */
  public record Waiting(int position, WaitReason reason) implements Standing {}

  /**
   * It runs.
   *
   * @param slots its fair share of the pool's slots, now
   */
  public record Holding(double slots) implements Standing {}

  public record Ended() implements Standing {}
}
