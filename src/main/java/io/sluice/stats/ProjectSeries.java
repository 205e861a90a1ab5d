package io.sluice.stats;

import io.sluice.model.Event;

/** The counters of a project in a region, or of the region's folded projects. */
final class ProjectSeries extends Series {
  final Totals<Event.RejectReason> rejected = new Totals<>(Event.RejectReason.class);

  ProjectSeries(String region, String name, long since) {
    super(region, name, since);
  }
}
