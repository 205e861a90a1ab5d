package io.sluice.model;

/**
 * What was fixed when a job was accepted.
 *
 * @param sequence its place in the order of all submissions; 0 if it bypassed the queue
 * @param queueTimeout the timeout in force at that moment; later changes do not reach it
 */
public record Job(
    long sequence,
    JobRequest request,
    Principal creator,
    long createdAt,
    QueueTimeout queueTimeout) {
  /** The time of something that will not happen. */
  public static final long NEVER = Long.MAX_VALUE;

  public JobKey key() {
    return request.key();
  }

  public ProjectId project() {
    return request.key().project();
  }

  public Priority priority() {
    return request.priority();
  }

  public JobKind kind() {
    return request.kind();
  }

  /** When the job times out if it has not started. */
  public long queueDeadline() {
    return createdAt + Math.max(queueTimeout.millis(), 0);
  }

  /** When the job is stopped, whether it waits or runs. */
  public long jobDeadline() {
    return request.jobTimeoutMs() == 0 ? NEVER : createdAt + request.jobTimeoutMs();
  }
}
