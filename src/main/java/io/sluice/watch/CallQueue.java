package io.sluice.watch;

import static java.util.Comparator.comparingLong;

import io.sluice.stats.Coverage;
import io.sluice.watch.google.Call;
import io.sluice.watch.google.Transport;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Sends the calls of all errands within one budget, the most urgent first. */
final class CallQueue {
  /** Google allows a user 300. */
  private static final int MOST_UNDER_WAY = 250;

  private record Waiting(long deadline, long order, Errand errand, Runnable send) {}

  private final Transport transport;
  private final Budget budget;
  private final LongSupplier clock;
  private final Queue<Waiting> waiting =
      new PriorityQueue<>(comparingLong(Waiting::deadline).thenComparingLong(Waiting::order));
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
    waiting.add(new Waiting(deadline, added++, errand, send));
  }

  /** Sends what the budget allows now. */
  void send() {
    while (!waiting.isEmpty() && underWay < MOST_UNDER_WAY) {
      if (waiting.element().errand.hasFailed()) {
        waiting.remove();
      } else if (budget.take(clock.getAsLong())) {
        underWay++;
        waiting.remove().send.run();
      } else {
        return;
      }
    }
  }
}
