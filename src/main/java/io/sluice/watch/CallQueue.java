package io.sluice.watch;

import static java.util.Comparator.comparingLong;

import io.sluice.stats.Coverage;
import io.sluice.watch.google.Call;
import io.sluice.watch.google.Transport;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Sends the calls of all errands within one budget, the most urgent first. */
final class CallQueue {
  /** Google allows a user 300. */
  private static final int MOST_UNDER_WAY = 250;

  /** Urgent calls go first, but not so many in a row that idle projects would go unseen. */
  private static final int MOST_URGENT_IN_A_ROW = 3;

  enum Urgency {
    URGENT,
    IDLE
  }

  private record Waiting(long deadline, long order, Errand errand, Runnable send) {}

  private static final Comparator<Waiting> EARLIEST =
      comparingLong(Waiting::deadline).thenComparingLong(Waiting::order);

  private final Transport transport;
  private final Budget budget;
  private final LongSupplier clock;
  private final Queue<Waiting> urgent = new PriorityQueue<>(EARLIEST);
  private final Queue<Waiting> idle = new PriorityQueue<>(EARLIEST);
  private int urgentInARow;
  private long added;
  private int underWay;

  CallQueue(Transport transport, int maxRps, LongSupplier clock) {
    this.transport = transport;
    this.budget = new Budget(maxRps);
    this.clock = clock;
  }

  <T> void add(Errand errand, long deadline, Call<T> call, Consumer<Call.Page<T>> then) {
    Runnable send =
        () ->
            transport.send(
                call,
                page -> {
                  underWay--;
                  budget.answered();
                  then.accept(page);
                },
                failure -> {
                  underWay--;
                  if (failure.reason() == Coverage.ErrorReason.RATE_LIMITED) {
                    budget.throttled(clock.getAsLong());
                  }
                  errand.fail(failure);
                });
    (errand.urgency == Urgency.URGENT ? urgent : idle)
        .add(new Waiting(deadline, added++, errand, send));
  }

  /** Sends what the budget allows now. */
  void send() {
    while (underWay < MOST_UNDER_WAY) {
      boolean idlesTurn = urgent.isEmpty() || urgentInARow >= MOST_URGENT_IN_A_ROW;
      Queue<Waiting> line = idlesTurn && !idle.isEmpty() ? idle : urgent;
      Waiting next = line.peek();
      if (next != null && next.errand.hasFailed()) {
        line.remove();
      } else if (next != null && budget.take(clock.getAsLong())) {
        urgentInARow =
            next.errand.urgency == Urgency.URGENT
                ? Math.min(urgentInARow + 1, MOST_URGENT_IN_A_ROW)
                : 0;
        underWay++;
        next.errand.sending(clock.getAsLong());
        line.remove().send.run();
      } else {
        return;
      }
    }
  }
}
