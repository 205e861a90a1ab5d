package io.sluice.watch;

import io.sluice.model.Job;
import io.sluice.watch.google.Call;
import io.sluice.watch.google.Failure;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/** Calls that succeed or fail together, such as those of one poll. */
final class Errand {
  /** So that a project that hangs holds few of the connections. */
  private static final int MOST_AT_ONCE = 32;

  /** Each call is this much less urgent than the last, so that small errands pass a large one. */
  private static final long YIELD_MS = 10;

  private static final int MOST_CALLS = 5_000;

  final CallQueue.Urgency urgency;

  private final CallQueue queue;
  private final long deadline;
  private final Consumer<Failure> onFailure;
  private final Queue<Runnable> held = new ArrayDeque<>();
  private final Queue<Runnable> steps = new ArrayDeque<>();
  private int calls;
  private int open;
  private boolean failed;
  private long firstSentAt = Job.NEVER;

  Errand(CallQueue queue, CallQueue.Urgency urgency, long deadline, Consumer<Failure> onFailure) {
    this.queue = queue;
    this.urgency = urgency;
    this.deadline = deadline;
    this.onFailure = onFailure;
  }

  /** Follows a listing to its last page. */
  <T> Errand list(Call<T> first, Consumer<Call.Page<T>> each) {
    follow(first, first, new HashSet<>(), each);
    return this;
  }

  /**
   * Runs once every call so far is answered, and the steps before it are over. It may add calls.
   */
  Errand then(Runnable step) {
    steps.add(step);
    return this;
  }

  void sending(long now) {
    firstSentAt = Math.min(firstSentAt, now);
  }

  long firstSentAt() {
    return firstSentAt;
  }

  boolean hasFailed() {
    return failed;
  }

  void fail(Failure failure) {
    if (!failed) {
      failed = true;
      onFailure.accept(failure);
    }
  }

  private <T> void follow(
      Call<T> first, Call<T> call, Set<String> tokens, Consumer<Call.Page<T>> each) {
    add(
        call,
        page -> {
          each.accept(page);
          String token = page.nextToken();
          if (!tokens.add(token) || calls > MOST_CALLS) {
            fail(Failure.invalid("The pages repeat, or number over %s.".formatted(MOST_CALLS)));
          } else if (!token.isEmpty()) {
            follow(first, first.at(token), tokens, each);
          }
        });
  }

  private <T> void add(Call<T> call, Consumer<Call.Page<T>> then) {
    long due = deadline + YIELD_MS * calls++;
    held.add(() -> queue.add(this, due, call, page -> answered(() -> then.accept(page))));
    release();
  }

  private void answered(Runnable use) {
    open--;
    if (failed) {
      return;
    }
    use.run();
    release();
    while (open == 0 && !failed && !steps.isEmpty()) {
      steps.remove().run();
    }
  }

  private void release() {
    while (open < MOST_AT_ONCE && !held.isEmpty()) {
      open++;
      held.remove().run();
    }
  }
}
