// A pool's past counts, from INFORMATION_SCHEMA.
import { runQuery, view } from './sql.js';

const STEPS = 300;

// JOBS_TIMELINE has a row for each second of each job. Three changes for each job say the same.
const changesByStep = jobs => `
WITH jobs AS (
  SELECT creation_time, start_time, end_time FROM ${jobs}
    AND (end_time IS NULL OR end_time >= TIMESTAMP_MILLIS(@since))
), changes AS (
  SELECT creation_time AS moment, 1 AS pending, 0 AS running FROM jobs
  UNION ALL SELECT start_time, -1, 1 FROM jobs
  UNION ALL SELECT end_time, 0, -1 FROM jobs
), offsets AS (
  SELECT GREATEST(UNIX_MILLIS(moment) - @since, 0) AS ms, pending, running FROM changes WHERE moment IS NOT NULL
)
SELECT DIV(ms, @step) AS step, SUM(running), SUM(pending), SUM(running * MOD(ms, @step)), SUM(pending * MOD(ms, @step))
FROM offsets GROUP BY 1`;

/** The mean counts in each of 300 steps that end now. */
export async function loadHistory(pool, spanMs) {
  const [since, step] = [Date.now() - spanMs, spanMs / STEPS];
  const jobs = pool.reservationId
    ? `${view(pool.location, 'JOBS_BY_ORGANIZATION')} WHERE reservation_id = @pool`
    : `${view(pool.location, 'JOBS_BY_PROJECT')} WHERE project_id = @pool AND reservation_id IS NULL`;
  const { rows } = await runQuery(pool, changesByStep(jobs), { parameters: { since, step, pool: pool.pool } });
  const changes = new Map(rows.map(([index, ...sums]) => [Number(index), sums.map(Number)]));
  let [running, pending] = [0, 0];
  return Array.from({ length: STEPS }, (_, i) => {
    const [moreRunning, morePending, runningLateMs, pendingLateMs] = changes.get(i) ?? [0, 0, 0, 0];
    running += moreRunning;
    pending += morePending;
    return { time: since + (i + 1) * step, running: running - runningLateMs / step, pending: pending - pendingLateMs / step };
  });
}
