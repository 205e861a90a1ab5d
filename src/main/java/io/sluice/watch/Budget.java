package io.sluice.watch;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Spaces calls evenly, and more widely for a while after Google has said that they come too fast.
 */
final class Budget {
  /** The timer is coarse, so a little of what was not spent is carried over. */
  private static final long CARRY_MS = 100;

  private static final long SECOND_MS = 1_000;
  private static final int DEEPEST_CUT = 8;
  private static final int ANSWERS_TO_RECOVER = 200;

  private final int mostPerSecond;
  private final Deque<Long> lastSecond = new ArrayDeque<>();
  private double perSecond;
  private double nextAt;
  private long cutAt;

  Budget(int mostPerSecond) {
    this.mostPerSecond = mostPerSecond;
    this.perSecond = mostPerSecond;
  }

  /** Takes one call, if one may go now. */
  boolean take(long now) {
    while (!lastSecond.isEmpty() && lastSecond.getFirst() <= now - SECOND_MS) {
      lastSecond.removeFirst();
    }
    if (now < nextAt || lastSecond.size() >= mostPerSecond) {
      return false;
    }
    nextAt = Math.max(nextAt, (double) (now - CARRY_MS)) + SECOND_MS / perSecond;
    lastSecond.addLast(now);
    return true;
  }

  /** Calls that were under way together are refused together, so one cut a second is enough. */
  void throttled(long now) {
    if (now - cutAt >= SECOND_MS) {
      cutAt = now;
      perSecond = Math.max(perSecond / 2, (double) mostPerSecond / DEEPEST_CUT);
    }
  }

  void answered() {
    perSecond = Math.min(mostPerSecond, perSecond + (double) mostPerSecond / ANSWERS_TO_RECOVER);
  }
}
