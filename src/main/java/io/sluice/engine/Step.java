package io.sluice.engine;

import io.sluice.model.Event;
import java.util.ArrayList;
import java.util.List;

/** The engine's time, and what has happened since its last answer. */
final class Step {
  /** About how many jobs one step may start or end, so that a mass change delays nobody. */
  static final int BUDGET = 250;

  long now;

  /** How much of the time up to now has not really passed. */
  long skipped;

  long lastSequence;

  private List<Event> events = new ArrayList<>(2);

  Step(long now, long lastSequence) {
    this.now = now;
    this.lastSequence = lastSequence;
  }

  /** The clock by which silence is measured, which never steps. */
  long steadyNow() {
    return now - skipped;
  }

  long nextSequence() {
    return ++lastSequence;
  }

  void emit(Event event) {
    events.add(event);
  }

  List<Event> takeEvents() {
    if (events.isEmpty()) {
      return List.of();
    }
    List<Event> taken = events;
    events = new ArrayList<>(2);
    return taken;
  }
}
