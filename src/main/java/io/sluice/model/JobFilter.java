package io.sluice.model;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a project's jobs to list. They come newest first.
 *
 * @param creator null for everyone's
 * @param createdFrom inclusive, as is {@code createdUntil}
 * @param after the last job of the previous page; null for the first page
 */
public record JobFilter(
    ProjectId project,
    Set<JobState> states,
    @Nullable Principal creator,
    long createdFrom,
    long createdUntil,
    @Nullable Cursor after,
    int pageSize) {

  /** Whether the job is neither too new nor on an earlier page. */
  public boolean isEarlyEnough(Job job) {
    return job.createdAt() <= createdUntil && (after == null || job.sequence() < after.sequence);
  }

  /** A job's place in a listing. Later jobs have higher sequence numbers and no earlier times. */
  public record Cursor(long createdAt, long sequence) {
    public static Cursor at(Job job) {
      return new Cursor(job.createdAt(), job.sequence());
    }
  }
}
