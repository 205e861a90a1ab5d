package io.sluice.store;

import java.sql.SQLException;

/** How far back the logs must reach to tell where each retained job waited, and on what terms. */
final class OldestJob {
  private static final long REUSE_MS = 60_000;
  // Hops through the index from project to project, so the number of jobs does not matter.
  private static final String FINISHED =
      """
      WITH RECURSIVE projects (name) AS (
        SELECT min(project) FROM finished_jobs WHERE sequence > 0
        UNION ALL
        SELECT (SELECT min(project) FROM finished_jobs WHERE sequence > 0 AND project > name)
        FROM projects WHERE name IS NOT NULL)
      SELECT coalesce(
        min((SELECT min(created_at) FROM finished_jobs WHERE sequence > 0 AND project = name)), ?)
      FROM projects\
      """;
  private static final String UNFINISHED =
      "SELECT coalesce((SELECT created_at FROM live_jobs ORDER BY sequence LIMIT 1), ?)";

  private final Session session;
  private long createdAt;
  private long staleAt = Long.MIN_VALUE;

  OldestJob(Session session) {
    this.session = session;
  }

  /** The true time only grows, so an earlier answer is safe to give again. */
  long createdNoEarlierThan(long now) throws SQLException {
    if (now >= staleAt) {
      createdAt = Math.min(session.number(FINISHED, now), session.number(UNFINISHED, now));
      staleAt = now + REUSE_MS;
    }
    return createdAt;
  }
}
