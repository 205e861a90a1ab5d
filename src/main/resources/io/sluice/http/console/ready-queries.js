// Monitoring queries to start from, each a title and a function of the location.
import { view } from './sql.js';

const LAST_HOUR = 'creation_time > TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 HOUR)';

export const READY_QUERIES = {
  'Waits by project': location => `SELECT project_id, priority, COUNT(*) AS jobs,
  ROUND(AVG(TIMESTAMP_DIFF(start_time, creation_time, MILLISECOND)) / 1000, 1) AS mean_wait_s,
  MAX(TIMESTAMP_DIFF(start_time, creation_time, SECOND)) AS longest_wait_s
FROM ${view(location, 'JOBS_BY_ORGANIZATION')}
WHERE ${LAST_HOUR}
GROUP BY project_id, priority
ORDER BY mean_wait_s DESC`,

  'Waiting longest': location => `SELECT project_id, job_id, priority, reservation_id,
  TIMESTAMP_DIFF(CURRENT_TIMESTAMP(), creation_time, SECOND) AS waited_s
FROM ${view(location, 'JOBS_BY_ORGANIZATION')}
WHERE state = 'PENDING'
ORDER BY creation_time
LIMIT 100`,

  'Failures by cause': location => `SELECT project_id, error_result.reason, COUNT(*) AS jobs, MAX(end_time) AS latest
FROM ${view(location, 'JOBS_BY_ORGANIZATION')}
WHERE error_result.reason IS NOT NULL
  AND ${LAST_HOUR}
GROUP BY 1, 2
ORDER BY jobs DESC`,

  'Reservation changes': location => `SELECT change_timestamp, reservation_name, action, slot_capacity, target_job_concurrency, user_email
FROM ${view(location, 'RESERVATION_CHANGES')}
ORDER BY change_timestamp DESC
LIMIT 100`,
};
