package io.sluice.service;

import io.sluice.model.Event;
import io.sluice.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * The thread that writes to the store. It commits all the turns that are waiting as one
 * transaction, and only then releases their answers.
 */
final class Committer {
  /** Past this many uncommitted events and answers, the writer waits. */
  private static final int MOST_UNCOMMITTED = 500;

  private static final int FEWEST_PRUNED = 250;

  // Large queries could use up the disk's reserve between two housekeepings.
  private static final long MEASURE_EVERY_NANOS = 50_000_000;

  private final Store store;
  private final LongConsumer commitTook;
  private final Consumer<Throwable> onFailure;
  private final Consumer<List<Event>> onCommit;
  private final Thread thread = new Thread(this::run, "sluice-committer");

  // Guarded by this.
  private List<Decisions> waiting = new ArrayList<>();
  private int waitingSize;
  private Store.Checkpoint checkpoint = new Store.Checkpoint(0, 0);
  private boolean closed;

  private volatile long lastCommitted;
  private volatile long freeBytes;
  private long measuredAt = System.nanoTime();
  private boolean hasMoreToPrune;

  Committer(
      Store store,
      LongConsumer commitTook,
      Consumer<List<Event>> onCommit,
      Consumer<Throwable> onFailure) {
    this.onCommit = onCommit;
    this.store = store;
    this.commitTook = commitTook;
    this.onFailure = onFailure;
    freeBytes = store.freeBytes();
  }

  void start() {
    thread.start();
  }

  /** The number of the last turn whose events the store has. */
  long lastCommitted() {
    return lastCommitted;
  }

  /** The room on the disk when it was last measured. */
  long freeBytes() {
    return freeBytes;
  }

  synchronized void submit(Decisions turn, Store.Checkpoint after) throws InterruptedException {
    // A mass change would keep the line full, and every request would wait behind all of it.
    int full = turn.inMassChange ? 1 : MOST_UNCOMMITTED;
    while (waitingSize >= full && !closed) {
      wait();
    }
    if (closed) {
      turn.abandon();
      return;
    }
    waiting.add(turn);
    waitingSize += turn.size();
    checkpoint = after;
    notifyAll();
  }

  /** Commits what is waiting, and ends the thread. */
  void finish() throws InterruptedException {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    thread.join();
  }

  private record Group(List<Decisions> turns, Store.Checkpoint checkpoint, boolean isLast) {}

  private synchronized Group take() throws InterruptedException {
    while (waiting.isEmpty() && !closed && !hasMoreToPrune) {
      wait();
    }
    Group group = new Group(waiting, checkpoint, closed);
    waiting = new ArrayList<>();
    waitingSize = 0;
    notifyAll();
    return group;
  }

  private void run() {
    List<Decisions> inHand = List.of();
    try {
      Group group;
      do {
        group = take();
        inHand = group.turns;
        int events = commit(group);
        if (!group.isLast) {
          keepHouse(group, events);
        }
      } while (!group.isLast);
    } catch (InterruptedException | RuntimeException | Error e) {
      onFailure.accept(e);
      inHand.forEach(Decisions::abandon);
      synchronized (this) {
        closed = true;
        waiting.forEach(Decisions::abandon);
        notifyAll();
      }
    }
  }

  private int commit(Group group) {
    List<Event> events = new ArrayList<>();
    group.turns.forEach(turn -> events.addAll(turn.events));
    if (events.stream().anyMatch(Store::keeps)) {
      long began = System.nanoTime();
      store.commit(events, group.checkpoint);
      commitTook.accept(System.nanoTime() - began);
    } else if (group.turns.stream().anyMatch(Decisions::hasAnswers)) {
      // A renewal or a reading stores nothing, but is just as false from a deposed leader.
      store.confirmLead();
    }
    for (Decisions turn : group.turns) {
      lastCommitted = turn.number;
      turn.release();
    }
    if (!events.isEmpty()) {
      onCommit.accept(events);
    }
    return events.size();
  }

  /** Prunes in small steps between commits, each large enough to outrun what was just written. */
  private void keepHouse(Group group, int eventsWritten) {
    boolean due = group.turns.stream().anyMatch(turn -> turn.housekeeping);
    if (due || hasMoreToPrune) {
      hasMoreToPrune = store.prune(group.checkpoint.time(), Math.max(FEWEST_PRUNED, eventsWritten));
    }
    if (due || System.nanoTime() - measuredAt > MEASURE_EVERY_NANOS) {
      measuredAt = System.nanoTime();
      freeBytes = store.freeBytes();
    }
  }
}
