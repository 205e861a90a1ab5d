package io.sluice.backend;

/**
 * How many queries may run at once: down by a quarter when they run out of shared memory, up by one
 * after 20 clean completions. Latency plays no part, as it follows the mix of queries and not the
 * load. Confined to one thread.
 */
final class ConcurrencyLimit {
  private static final int COMPLETIONS_PER_RISE = 20;

  /** One shortage of memory, which may fail many of the queries that were running in it. */
  static final class Episode {
    private boolean answered;
    private int placesTaken;
  }

  private final int most;
  private int value;
  private int completions;

  ConcurrencyLimit(int most) {
    this.most = most;
    this.value = most;
  }

  int value() {
    return value;
  }

  /** A query succeeded, with at most that many running at once in its time. */
  void completed(int peakRunning) {
    // Success below the limit says nothing about it, and would let an idle limit drift up.
    if (peakRunning >= value && ++completions == COMPLETIONS_PER_RISE) {
      value = Math.min(most, value + 1);
      completions = 0;
    }
  }

  /** That many queries were too many. Only the first word of an episode counts. */
  void crowded(Episode episode, int running) {
    if (!episode.answered) {
      episode.answered = true;
      episode.placesTaken = Math.max(0, value - Math.max(1, running * 3 / 4));
      value -= episode.placesTaken;
      completions = 0;
    }
  }

  /** The episode was the work of a query that fits under no limit, so it must cost no places. */
  void excuse(Episode episode) {
    episode.answered = true;
    value = Math.min(most, value + episode.placesTaken);
    episode.placesTaken = 0;
  }
}
