package io.sluice.backend;

/**
 * How many queries may run at once: down by half when they run out of shared memory, up by one
 * after 20 clean completions. Latency plays no part, as it follows the mix of queries and not the
 * load. Confined to one thread.
 */
final class ConcurrencyLimit {
  private static final int COMPLETIONS_PER_RISE = 20;

  /** One shortage of memory, which may fail many of the queries that were running in it. */
  static final class Episode {
    private boolean answered;
    private int placesTaken;
    private int tooMany = Integer.MAX_VALUE;

    /** Memory ran out with that many queries running. */
    void failedAt(int running) {
      // The last failures know best how few fit. Going by the first, a burst of 64 would fail
      // again at 32 and at 16.
      tooMany = Math.min(tooMany, running);
    }

    /** How many may run at once while one of its queries is tried again: half the neighbours. */
    int roomForRetry() {
      return 1 + (tooMany - 1) / 2;
    }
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

  /** The episode was the work of a crowd. It cuts the limit once, however often this is said. */
  void crowded(Episode episode) {
    if (!episode.answered) {
      episode.answered = true;
      // Just under the point where memory runs out, queries survive but are a fifth slower.
      episode.placesTaken = Math.max(0, value - Math.max(1, episode.tooMany / 2));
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
