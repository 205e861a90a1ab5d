package io.sluice.stats;

import java.time.Duration;

/** The counters that are exported under one name. */
abstract class Series {
  /** How long a series outlives its last activity, so that its last events are seen. */
  static final long LINGER_MS = Duration.ofMinutes(15).toMillis();

  final String region;
  final String name;
  final long since;

  /** How many pools or projects count here now. */
  int members;

  /** The last activity of those that have left. */
  long activeAt;

  Series(String region, String name, long since) {
    this.region = region;
    this.name = name;
    this.since = since;
  }

  boolean isOther() {
    return name.equals(Snapshot.OTHER);
  }
}
