package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Child;
import io.sluice.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * The usual queue in PostgreSQL, driven by pgbench with prepared statements. A job is three commits
 * (insert, claim with SKIP LOCKED, mark done) on a fresh table that has a backlog of 10,000.
 */
final class SkipLockedQueue {
  private static final Pattern RATE = Pattern.compile("tps = ([0-9.]+)");
  private static final String TABLE =
      """
      CREATE TABLE jobs (
        id BIGSERIAL PRIMARY KEY, payload TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'pending');
      CREATE INDEX ON jobs (id) WHERE state = 'pending';
      INSERT INTO jobs (payload) SELECT '%1$s' FROM generate_series(1, 10000);
      ANALYZE jobs
      """
          .formatted(PeerBenchmark.PAYLOAD);
  private static final String JOB =
      """
      INSERT INTO jobs (payload) VALUES ('%s');
      UPDATE jobs SET state = 'running' WHERE id =
        (SELECT id FROM jobs WHERE state = 'pending' ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
        RETURNING id \\gset
      UPDATE jobs SET state = 'done' WHERE id = :id;
      """
          .formatted(PeerBenchmark.PAYLOAD);

  private SkipLockedQueue() {}

  static double jobsPerSecond(Postgres postgres, int clients, Duration length) throws IOException {
    String database = postgres.newDatabase();
    postgres.execute(database, TABLE);
    try (Scratch scratch = Scratch.create()) {
      ProcessBuilder pgbench =
          new ProcessBuilder(
              Postgres.program("pgbench").toString(),
              "--host=127.0.0.1",
              "--port=" + postgres.port(),
              "--username=" + Postgres.USER,
              "--no-vacuum",
              "--protocol=prepared",
              "--client=" + clients,
              "--time=" + length.toSeconds(),
              "--file=" + Files.writeString(scratch.path().resolve("job.sql"), JOB),
              database);
      pgbench.environment().put("PGPASSWORD", Postgres.PASSWORD);
      try (Child run = Child.start(pgbench)) {
        assertThat(run.awaitExit()).as(run.output()).isZero();
        return Double.parseDouble(run.awaitOutput(RATE).group(1));
      }
    }
  }
}
