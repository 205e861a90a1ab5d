package io.sluice.stats;

import io.sluice.model.RegionalProject;

/** A pool or a project in use, and the series that its events are counted in now. */
abstract class Member<S extends Series> {
  /** The project whose queue this is; for a reservation, its admin project. */
  final RegionalProject owner;

  S series;

  /** Running and pending. */
  int jobs;

  long activeAt;

  Member(RegionalProject owner, S series, long now) {
    this.owner = owner;
    this.series = series;
    this.activeAt = now;
    series.members++;
  }

  /** Counts in another series from now on. What was counted stays where it is. */
  void moveTo(S next, long now) {
    leave(now);
    series = next;
    series.members++;
  }

  void leave(long now) {
    series.members--;
    series.activeAt = Math.max(series.activeAt, jobs > 0 ? now : activeAt);
  }
}
