-- In "unfinished", the position is the number of the pull that brought the row.
-- A job came to its last pool at queued_at; "stays" are the pools that it waited in before.
CREATE TABLE IF NOT EXISTS finished (
  position       BIGINT,
  sequence       BIGINT,
  project        VARCHAR,
  location       VARCHAR,
  job_id         VARCHAR,
  creator        VARCHAR,
  priority       VARCHAR,
  statement_type VARCHAR,
  query          VARCHAR,
  labels         STRUCT(key VARCHAR, value VARCHAR)[],
  reservation    VARCHAR,
  edition        VARCHAR,
  stays          STRUCT(came BIGINT, went BIGINT, reservation VARCHAR, edition VARCHAR)[],
  error_reason   VARCHAR,
  error_message  VARCHAR,
  created_at     TIMESTAMP,
  queued_at      TIMESTAMP,
  started_at     TIMESTAMP,
  ended_at       TIMESTAMP
);

CREATE TABLE IF NOT EXISTS unfinished AS FROM finished LIMIT 0;

CREATE TABLE IF NOT EXISTS reservation_log (
  position               BIGINT,
  changed_at             BIGINT,
  changed_by             VARCHAR,
  action                 VARCHAR,
  project                VARCHAR,
  location               VARCHAR,
  reservation            VARCHAR,
  slot_capacity          BIGINT,
  autoscale_max_slots    BIGINT,
  target_job_concurrency BIGINT,
  ignore_idle_slots      BOOLEAN,
  edition                VARCHAR,
  labels                 STRUCT(key VARCHAR, value VARCHAR)[]
);

CREATE TABLE IF NOT EXISTS assignment_log (
  position    BIGINT,
  changed_at  BIGINT,
  changed_by  VARCHAR,
  action      VARCHAR,
  project     VARCHAR,
  location    VARCHAR,
  reservation VARCHAR,
  assignment  VARCHAR,
  assignee    VARCHAR,
  job_type    VARCHAR
);
