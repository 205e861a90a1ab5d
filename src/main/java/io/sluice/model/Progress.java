package io.sluice.model;

import org.jspecify.annotations.Nullable;

/** How far a job has come. */
public sealed interface Progress {
  Pending PENDING = new Pending();

  JobState state();

  record Pending() implements Progress {
    @Override
    public JobState state() {
      return JobState.PENDING;
    }
  }

  /**
   * The job holds a place.
   *
   * @param tries how often its work has been begun
   * @param stopping why it was told to stop; it keeps its place until it has
   */
  record Running(long startedAt, int tries, @Nullable EndReason stopping) implements Progress {
    @Override
    public JobState state() {
      return JobState.RUNNING;
    }

    public Running triedAgain() {
      return new Running(startedAt, tries + 1, stopping);
    }
  }

  /**
   * The job is over.
   *
   * @param run null if it was dropped from the queue
   * @param failure what its work reported, if the reason is {@code FAILED}
   */
  record Done(@Nullable Running run, long endedAt, EndReason reason, @Nullable JobError failure)
      implements Progress {
    @Override
    public JobState state() {
      return JobState.DONE;
    }
  }
}
