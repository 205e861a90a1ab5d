package io.sluice.testing;

/** BigQuery's method of finding a reservation's concurrency threshold, in our own words. */
public final class Threshold {
  private Threshold() {}

  /** How many jobs ran in each second of the last day in which others waited. */
  public static String query(String view, String reservation) {
    return """
    WITH seconds AS (
      SELECT period_start, state, COUNT(DISTINCT job_id) AS jobs
      FROM `region-us`.INFORMATION_SCHEMA.%s
      WHERE reservation_id = '%s' AND period_start >= CURRENT_TIMESTAMP() - INTERVAL 1 DAY
      GROUP BY 1, 2)
    SELECT period_start, running.jobs AS dynamic_concurrency_threshold
    FROM seconds AS running JOIN seconds AS waiting USING (period_start)
    WHERE running.state = 'RUNNING' AND waiting.state = 'PENDING'
    """
        .formatted(view, reservation);
  }
}
