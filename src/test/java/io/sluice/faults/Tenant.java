package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.JobKind;
import io.sluice.testing.Api;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * One project's client, which does a bit of everything and remembers all that it is told. It sends
 * one request at a time, so at most one is in doubt when the service dies.
 */
final class Tenant {
  /** What the service must be configured with. */
  static final String CONFIGURATION =
      """
      reservations:
        - {id: "%s", slot_capacity: 100, target_job_concurrency: %s, assignees: [organizations/1]}
      capacity: {on_demand_slots: 20}
      """
          .formatted(Administrator.SHARED, Administrator.HIGHEST_TARGET);

  private static final int MOST_OPEN = 20;
  private static final int ROWS_THAT_NEED_A_FILE = 20_000;

  private final String project;
  private final String location;
  private final Set<String> excused;
  private final Random random;
  private final Ledger ledger = new Ledger();
  private final Administrator administrator;
  private int serial;

  /** {@code excused} has the reasons for which the fault may refuse a request or fail a query. */
  Tenant(String project, String location, Set<String> excused, long seed) {
    this.project = project;
    this.location = location;
    this.excused = excused;
    random = new Random(seed);
    administrator = new Administrator(random, ledger.jobs());
  }

  Collection<ToldJob> jobs() {
    return ledger.jobs();
  }

  /**
   * Makes one request.
   *
   * @throws Line.Unanswered after which the next call must be {@link #audit}
   */
  void step(Api api) {
    Line line = line(api);
    List<ToldJob> open = ledger.open();
    int choice = random.nextInt(open.size() < MOST_OPEN ? 100 : 60);
    try {
      if (choice >= 88) {
        submitQuery(line);
      } else if (choice >= 60 || open.isEmpty()) {
        submitLease(line);
      } else if (choice >= 48) {
        administrator.step(line);
      } else if (choice >= 46) {
        ledger.readView(line, "AND state != 'DONE'");
      } else if (choice >= 22) {
        finish(line, open.get(0));
      } else if (choice >= 16) {
        cancel(line, open.get(random.nextInt(open.size())));
      } else {
        poll(line, open.get(random.nextInt(open.size())));
      }
    } catch (Line.Refused refused) {
      ledger.nothingInDoubt();
    }
  }

  /** Compares all that it was told with what the service holds. */
  void audit(Api api) {
    ledger.audit(line(api));
    administrator.audit(line(api));
  }

  /** Reads again the results that earlier audits have read. */
  void auditOldResults(Api api) {
    ledger.jobs().forEach(job -> Ledger.readResult(line(api), job));
  }

  /** Ends its jobs and deletes what it made. */
  void leave(Api api) {
    Line line = line(api);
    ledger.open().forEach(job -> finish(line, job));
    administrator.leave(line);
  }

  private Line line(Api api) {
    return new Line(api, project, location, excused);
  }

  private void submitLease(Line line) {
    ToldJob job = new ToldJob(JobKind.LEASE, ++serial, 0);
    boolean fallsSilent = random.nextInt(10) == 0;
    if (fallsSilent) {
      job.mayEndAs("timeout");
      job.released = true;
    }
    String body =
        "{%s, %s, %s, 'ttlMs': %s}"
            .formatted(
                reference(), priority(job), settings(job), fallsSilent ? shortly() : 86_400_000);
    ledger.submitting(job);
    JsonNode lease = line.post(line.leases() + "?waitMs=" + waitMs(), body);
    job.seeLease(lease);
    accepted(line, job);
  }

  private void submitQuery(Line line) {
    int rows = random.nextInt(12) == 0 ? ROWS_THAT_NEED_A_FILE : random.nextInt(20);
    ToldJob job = new ToldJob(JobKind.QUERY, ++serial, rows);
    job.mayEndAs(ToldJob.SUCCESS);
    excused.forEach(job::mayEndAs);
    String body =
        "{'jobReference': {%s}, 'configuration': {%s, 'query': {%s, 'query': %s, 'useLegacySql': false}}}"
            .formatted(reference(), settings(job), priority(job), Line.json(Ledger.sqlOf(job)));
    ledger.submitting(job);
    job.see(Sighting.ofJob(line.post(line.jobs(), body)));
    accepted(line, job);
  }

  private void accepted(Line line, ToldJob job) {
    assertThat(job.last().reservation()).isEqualTo(administrator.pool(line));
    ledger.accepted(job);
  }

  private void finish(Line line, ToldJob job) {
    if (job.kind == JobKind.QUERY) {
      poll(line, job);
    } else {
      boolean fails = random.nextInt(10) == 0;
      job.mayEndAs(fails ? "failed" : ToldJob.SUCCESS, "stopped");
      String body = fails ? "{'error': {'message': 'It broke'}}" : "";
      job.seeLease(line.post(line.leases() + "/" + job.last().id() + "/finish", body));
    }
    job.released = true;
  }

  private void cancel(Line line, ToldJob job) {
    job.mayEndAs("stopped");
    if (job.kind == JobKind.QUERY) {
      job.see(
          Sighting.ofJob(
              line.post(line.jobs() + "/" + job.last().id() + "/cancel", "").get("job")));
    } else {
      job.seeLease(line.post(line.leases() + "/" + job.last().id() + "/cancel", ""));
    }
  }

  private void poll(Line line, ToldJob job) {
    String id = job.last().id();
    if (job.kind == JobKind.QUERY) {
      job.see(Sighting.ofJob(line.get(line.jobs() + "/" + id)));
      Ledger.readResult(line, job);
    } else {
      job.seeLease(line.post(line.leases() + "/" + id + "/renew?waitMs=" + waitMs(), ""));
    }
  }

  private String reference() {
    String id = random.nextBoolean() ? "" : "'jobId': '%x', ".formatted(random.nextLong());
    return id + "'location': '" + location + "'";
  }

  private String priority(ToldJob job) {
    boolean batch = random.nextInt(4) == 0;
    if (!batch && administrator.hasShortTimeout()) {
      job.mayEndAs("timeout");
    }
    return batch ? "'priority': 'BATCH'" : "'priority': 'INTERACTIVE'";
  }

  private String settings(ToldJob job) {
    String labels = "'labels': {'serial': '%s'}".formatted(job.serial);
    if (random.nextInt(10) > 0) {
      return labels;
    }
    job.mayEndAs("stopped");
    return labels + ", 'jobTimeoutMs': " + shortly();
  }

  private int shortly() {
    return 1 + random.nextInt(2_000);
  }

  private int waitMs() {
    return random.nextInt(3) == 0 ? 50 : 0;
  }
}
