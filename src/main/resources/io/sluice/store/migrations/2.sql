-- Each instance that opens the store raises the epoch, and can commit only while it stays there.
ALTER TABLE checkpoint ADD COLUMN epoch BIGINT NOT NULL DEFAULT 0;

-- The size of the finished jobs up to a position. Kept on PostgreSQL, whose files do not tell.
ALTER TABLE checkpoint ADD COLUMN history_bytes BIGINT NOT NULL DEFAULT 0;

ALTER TABLE checkpoint ADD COLUMN history_counted_to BIGINT NOT NULL DEFAULT 0;

-- One row: where standbys find the instance that took the lead last. The certificate is in PEM.
CREATE TABLE leader (
  address     TEXT,
  certificate TEXT
);

INSERT INTO leader VALUES (NULL, NULL);

-- A listing is of the caller's own jobs unless it asks for everyone's.
-- Its condition is worded unlike that of finished_jobs_by_project, so that a query can rule that index out.
CREATE INDEX finished_jobs_by_creator ON finished_jobs (project, creator, created_at, sequence) WHERE sequence <> 0;
