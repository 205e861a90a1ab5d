package io.sluice.service;

import io.sluice.model.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the writer decided in one turn: events to store, and answers that wait for them. */
final class Decisions {
  private record Answer<T>(CompletableFuture<T> to, @Nullable T value, @Nullable Throwable error) {
    void release() {
      if (error == null) {
        to.complete(value);
      } else {
        to.completeExceptionally(error);
      }
    }
  }

  final long number;
  final List<Event> events = new ArrayList<>();

  /** Asks the committer to see to retention and the disk afterwards. */
  boolean housekeeping;

  /** The engine has more to do at once, as when many deadlines fall together. */
  boolean inMassChange;

  private final List<Answer<?>> answers = new ArrayList<>();

  Decisions(long number) {
    this.number = number;
  }

  <T> void answer(CompletableFuture<T> to, T value) {
    answers.add(new Answer<>(to, value, null));
  }

  void fail(CompletableFuture<?> to, Throwable error) {
    answers.add(new Answer<>(to, null, error));
  }

  int size() {
    return events.size() + answers.size() + (housekeeping ? 1 : 0);
  }

  boolean hasAnswers() {
    return !answers.isEmpty();
  }

  void release() {
    answers.forEach(Answer::release);
  }

  /** For when the events may not have been stored, so that nothing in them can be promised. */
  void abandon() {
    answers.forEach(answer -> answer.to.completeExceptionally(Refusals.stopping()));
  }
}
