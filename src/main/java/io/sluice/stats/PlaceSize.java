package io.sluice.stats;

import io.sluice.model.PoolStatus;
import io.sluice.model.QueueState;
import org.jspecify.annotations.Nullable;

/** How many slots a running job holds. That never changes, but only a running job shows it. */
final class PlaceSize {
  private @Nullable QueueState state;
  private long slots;

  void readFrom(QueueState state) {
    this.state = state;
    jobRuns();
  }

  /** Looks now if need be, since the job may be over before the next tick. */
  void jobRuns() {
    if (slots == 0 && state != null) {
      for (PoolStatus pool : state.pools()) {
        int running = pool.load().interactive().running() + pool.load().batch().running();
        if (running > 0) {
          slots = pool.slots().allocated() / running;
        }
      }
    }
  }

  /** 0 until a job has run. */
  long slots() {
    return slots;
  }
}
