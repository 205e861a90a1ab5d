-- Times are milliseconds since the epoch. A NULL reservation means on demand. Labels are a JSON object.

CREATE TABLE checkpoint (
  commit_number BIGINT NOT NULL,
  time          BIGINT NOT NULL,
  last_sequence BIGINT NOT NULL
);

INSERT INTO checkpoint VALUES (0, 0, 0);

-- Unfinished jobs: with the catalogue and the moves, all that start-up reads.
-- A waiting job's row is not rewritten when its queue moves; see queue_moves.
CREATE TABLE live_jobs (
  sequence              ${ROW_KEY} PRIMARY KEY,
  project               TEXT NOT NULL,
  job_id                TEXT NOT NULL,
  location              TEXT NOT NULL,
  kind                  TEXT NOT NULL,
  priority              TEXT NOT NULL,
  creator               TEXT NOT NULL,
  created_at            BIGINT NOT NULL,
  queue_timeout_ms      BIGINT NOT NULL,
  job_timeout_ms        BIGINT NOT NULL,
  lease_ttl_ms          BIGINT NOT NULL,
  trace_parent          TEXT,
  request_id            TEXT,
  labels                TEXT,
  query                 TEXT,
  statement_type        TEXT,
  query_options         TEXT,
  submitted_reservation TEXT,
  reservation           TEXT,
  generation            BIGINT NOT NULL,
  started_at            BIGINT,
  tries                 INTEGER NOT NULL,
  stop_reason           TEXT,
  commit_number         BIGINT NOT NULL
);

-- Append-only. The position is the commit number times a million, plus the job's place in that commit.
CREATE TABLE finished_jobs (
  position              ${ROW_KEY} PRIMARY KEY,
  id_key                BIGINT NOT NULL,
  sequence              BIGINT NOT NULL,
  project               TEXT NOT NULL,
  job_id                TEXT NOT NULL,
  location              TEXT NOT NULL,
  kind                  TEXT NOT NULL,
  priority              TEXT NOT NULL,
  creator               TEXT NOT NULL,
  created_at            BIGINT NOT NULL,
  queue_timeout_ms      BIGINT NOT NULL,
  job_timeout_ms        BIGINT NOT NULL,
  lease_ttl_ms          BIGINT NOT NULL,
  trace_parent          TEXT,
  request_id            TEXT,
  labels                TEXT,
  query                 TEXT,
  statement_type        TEXT,
  query_options         TEXT,
  submitted_reservation TEXT,
  reservation           TEXT,
  generation            BIGINT NOT NULL,
  started_at            BIGINT,
  tries                 INTEGER NOT NULL,
  stop_reason           TEXT,
  ended_at              BIGINT NOT NULL,
  end_reason            TEXT NOT NULL,
  error_reason          TEXT,
  error_message         TEXT
);

CREATE INDEX finished_jobs_by_id ON finished_jobs (id_key);

-- A job that bypassed the queue has sequence 0, and is in no listing.
CREATE INDEX finished_jobs_by_project ON finished_jobs (project, created_at, sequence) WHERE sequence > 0;

-- Each row moved those jobs of the project, up to last_sequence, that were then waiting in the "from" pool.
CREATE TABLE queue_moves (
  position         ${ROW_KEY} PRIMARY KEY,
  moved_at         BIGINT NOT NULL,
  project          TEXT NOT NULL,
  location         TEXT NOT NULL,
  last_sequence    BIGINT NOT NULL,
  from_reservation TEXT,
  from_generation  BIGINT NOT NULL,
  to_reservation   TEXT,
  to_generation    BIGINT NOT NULL
);

-- A row for each start at which the configured slots differed from the last. Too small to prune.
CREATE TABLE slot_changes (
  position        ${ROW_KEY} PRIMARY KEY,
  changed_at      BIGINT NOT NULL,
  slots_per_job   INTEGER NOT NULL,
  committed_slots INTEGER NOT NULL
);

-- The catalogue is its own change log: the rows that nothing has superseded are in force.
-- A DELETE row is superseded from the start.
CREATE TABLE reservation_changes (
  position               ${ROW_KEY} PRIMARY KEY,
  changed_at             BIGINT NOT NULL,
  changed_by             TEXT NOT NULL,
  action                 TEXT NOT NULL,
  superseded_at          BIGINT,
  subject                TEXT NOT NULL,
  generation             BIGINT NOT NULL,
  created_at             BIGINT NOT NULL,
  slot_capacity          BIGINT NOT NULL,
  autoscale_max_slots    BIGINT NOT NULL,
  target_job_concurrency BIGINT NOT NULL,
  ignore_idle_slots      BOOLEAN NOT NULL,
  edition                TEXT NOT NULL,
  labels                 TEXT
);

CREATE UNIQUE INDEX current_reservations ON reservation_changes (subject) WHERE superseded_at IS NULL;

CREATE INDEX past_reservations ON reservation_changes (superseded_at) WHERE superseded_at IS NOT NULL;

CREATE TABLE assignment_changes (
  position      ${ROW_KEY} PRIMARY KEY,
  changed_at    BIGINT NOT NULL,
  changed_by    TEXT NOT NULL,
  action        TEXT NOT NULL,
  superseded_at BIGINT,
  subject       TEXT NOT NULL,
  reservation   TEXT NOT NULL,
  name          TEXT NOT NULL,
  assignee      TEXT NOT NULL,
  job_type      TEXT NOT NULL
);

CREATE UNIQUE INDEX current_assignments ON assignment_changes (subject) WHERE superseded_at IS NULL;

CREATE INDEX past_assignments ON assignment_changes (superseded_at) WHERE superseded_at IS NOT NULL;

CREATE TABLE timeout_changes (
  position      ${ROW_KEY} PRIMARY KEY,
  changed_at    BIGINT NOT NULL,
  changed_by    TEXT NOT NULL,
  action        TEXT NOT NULL,
  superseded_at BIGINT,
  subject       TEXT NOT NULL,
  resource      TEXT NOT NULL,
  location      TEXT NOT NULL,
  priority      TEXT NOT NULL,
  timeout_ms    BIGINT
);

CREATE UNIQUE INDEX current_timeouts ON timeout_changes (subject) WHERE superseded_at IS NULL;

CREATE INDEX past_timeouts ON timeout_changes (superseded_at) WHERE superseded_at IS NOT NULL;
