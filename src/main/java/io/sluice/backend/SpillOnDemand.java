package io.sluice.backend;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Lets queries spill to disk only when one is too large for memory, not when they are too many.
 *
 * <p>A DuckDB that may spill hides a crowd: it takes twice as long over each query well before any
 * fails, and the limit would settle there. So queries run where they cannot spill. When one runs
 * out of memory among a few, it starts again where it can. Its neighbours move with it, since both
 * databases count on the whole of the memory, and newcomers join them until all have finished.
 *
 * @param <D> a database, which cannot be told to begin or stop spilling once it is open
 */
final class SpillOnDemand<D> {
  // Fewer would leave a large query waiting for long neighbours to end, with newcomers behind it.
  private static final int FEW = 4;

  private final D inMemory;
  private final D spilling;
  private final Set<Cancellation> triesInMemory = new HashSet<>();
  private final Set<Cancellation> triesSpilling = new HashSet<>();

  SpillOnDemand(D inMemory, D spilling) {
    this.inMemory = inMemory;
    this.spilling = spilling;
  }

  /** Runs work that changes nothing: once, or twice if it has to move. */
  void run(BiConsumer<D, Cancellation> work, Cancellation cancellation) {
    Cancellation move = new Cancellation();
    try {
      if (!enter(move) || !finishesInMemory(work, move, cancellation)) {
        work.accept(spilling, cancellation);
      }
    } finally {
      leave(move);
    }
  }

  private boolean finishesInMemory(
      BiConsumer<D, Cancellation> work, Cancellation move, Cancellation cancellation) {
    try {
      cancellation.during(move::cancel, () -> work.accept(inMemory, move));
      return true;
    } catch (QueryFailure failure) {
      cancellation.check();
      if (!movesAfter(failure, move)) {
        throw failure;
      }
      return false;
    }
  }

  /** Whether the try begins in memory. */
  private synchronized boolean enter(Cancellation move) {
    boolean staysInMemory = triesSpilling.isEmpty();
    (staysInMemory ? triesInMemory : triesSpilling).add(move);
    return staysInMemory;
  }

  private synchronized boolean movesAfter(QueryFailure failure, Cancellation move) {
    if (failure.isCrowdedOut() && triesInMemory.size() <= FEW) {
      triesInMemory.forEach(Cancellation::cancel);
      triesSpilling.addAll(triesInMemory);
      triesInMemory.clear();
    }
    return triesSpilling.contains(move);
  }

  private synchronized void leave(Cancellation move) {
    triesInMemory.remove(move);
    triesSpilling.remove(move);
  }
}
