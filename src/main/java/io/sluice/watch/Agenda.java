package io.sluice.watch;

import io.sluice.model.ProjectId;
import io.sluice.stats.Coverage;
import io.sluice.watch.google.Transport;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** What all chores share: the clock, the calls, the count of errors and the log. */
final class Agenda {
  final CallQueue calls;

  private final LongSupplier clock;
  private final Consumer<String> log;
  private final Map<ProjectId, Map<Coverage.ErrorReason, Long>> errors = new HashMap<>();

  Agenda(Transport transport, int maxRps, LongSupplier clock, Consumer<String> log) {
    this.calls = new CallQueue(transport, maxRps, clock);
    this.clock = clock;
    this.log = log;
  }

  long now() {
    return clock.getAsLong();
  }

  void tell(String message) {
    log.accept(message);
  }

  void count(ProjectId project, Coverage.ErrorReason reason) {
    errors
        .computeIfAbsent(project, key -> new EnumMap<>(Coverage.ErrorReason.class))
        .merge(reason, 1L, Long::sum);
  }

  Map<Coverage.ErrorReason, Long> errorsOf(ProjectId project) {
    return Map.copyOf(errors.getOrDefault(project, Map.of()));
  }

  Set<ProjectId> projectsWithErrors() {
    return errors.keySet();
  }
}
