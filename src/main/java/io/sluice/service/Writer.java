package io.sluice.service;

import io.sluice.model.Job;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that owns the engine. It works in turns: move time on, run the tasks that are
 * waiting, and hand all that they yielded to the committer.
 */
final class Writer {
  /** A turn ends after about this many events and answers, so that commits keep flowing. */
  private static final int TURN_SIZE = 1_000;

  private final Inbox inbox;
  private final SteadyClock clock;
  private final Term term;
  private final Consumer<Throwable> onFailure;
  private volatile boolean stopping;

  Writer(Inbox inbox, SteadyClock clock, Term term, Consumer<Throwable> onFailure) {
    this.inbox = inbox;
    this.clock = clock;
    this.term = term;
    this.onFailure = onFailure;
  }

  /** Works until told to stop, and leaves no request unanswered. */
  void run() {
    try {
      while (!stopping) {
        turn(inbox.poll(term.nextWake() - clock.now()));
      }
      term.polls.endDueBy(Job.NEVER);
      term.endTurn();
    } catch (InterruptedException | RuntimeException | Error e) {
      onFailure.accept(e);
    } finally {
      inbox.close();
      term.abandon();
    }
  }

  void stop() {
    stopping = true;
    inbox.post(() -> {});
  }

  boolean isStopping() {
    return stopping;
  }

  private void turn(Inbox.@Nullable Task first) throws InterruptedException {
    // As a task, so that a failure here answers the request in hand too.
    CompletableFuture<?> inHand = first == null ? new CompletableFuture<>() : first.reply();
    term.run(new Inbox.Task(inHand, () -> term.beginTurn(clock.read())));
    int enough = term.turnSize() + TURN_SIZE;
    int tasks = 0;
    for (Inbox.Task task = first; task != null; task = inbox.poll(0)) {
      term.run(task);
      if (term.turnSize() >= enough || ++tasks >= TURN_SIZE) {
        break;
      }
    }
    term.endTurn();
  }
}
