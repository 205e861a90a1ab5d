package io.sluice.watch.standin;

import java.util.function.LongSupplier;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A job of the stand-in. It is born PENDING and changes as a test says. */
public final class FakeJob {
  /** Stands in every query's text, so that a test can tell whether any was fetched. */
  public static final String SECRET = "salaries";

  final String project;
  final String id;
  final long createdAt;
  volatile String location = "US";
  volatile String parent;
  volatile String state = "PENDING";
  volatile boolean hidden;

  private final LongSupplier clock;
  private String type = "QUERY";
  private String statement = "SELECT";
  private String priority = "INTERACTIVE";
  private String reservation;
  private boolean continuous;
  private int children;
  private long startedAt;
  private long endedAt;
  private String reason;
  private String message;

  FakeJob(String project, String id, long createdAt, LongSupplier clock) {
    this.project = project;
    this.id = id;
    this.createdAt = createdAt;
    this.clock = clock;
  }

  public FakeJob in(String reservationId) {
    return change(() -> reservation = reservationId);
  }

  public FakeJob at(String where) {
    return change(() -> location = where);
  }

  public FakeJob batch() {
    return change(() -> priority = "BATCH");
  }

  /** Null leaves the query's statistics out, as BigQuery sometimes does. */
  public FakeJob statement(String statementType) {
    return change(() -> statement = statementType);
  }

  public FakeJob continuous() {
    return change(() -> continuous = true);
  }

  public FakeJob load() {
    return change(() -> type = "LOAD");
  }

  public FakeJob childOf(FakeJob script) {
    script.change(() -> script.children++);
    return change(() -> parent = script.id);
  }

  /** A hidden job is in no listing: it is slow to appear there, or has been deleted. */
  public FakeJob hidden(boolean isHidden) {
    return change(() -> hidden = isHidden);
  }

  public FakeJob start() {
    return change(() -> {
      state = "RUNNING";
      startedAt = clock.getAsLong();
    });
  }

  /** As Google's description says, even a job that never ran gets a start time. */
  public FakeJob finish() {
    return change(() -> {
      endedAt = clock.getAsLong();
      startedAt = state.equals("PENDING") ? endedAt : startedAt;
      state = "DONE";
    });
  }

  public synchronized FakeJob fail(String errorReason, String errorMessage) {
    reason = errorReason;
    message = errorMessage;
    return finish();
  }

  /** An entry of {@code jobs.list}. */
  synchronized ObjectNode json(boolean full, boolean redacted) {
    ObjectNode job = JsonNodeFactory.instance.objectNode().put("kind", "bigquery#job");
    ObjectNode reference = job.putObject("jobReference");
    reference.put("projectId", project).put("location", location);
    job.put("state", state);
    if (reason != null) {
      job.putObject("errorResult").put("reason", reason).put("message", message);
    }
    statistics(job.putObject("statistics"));
    if (!redacted) {
      reference.put("jobId", id);
    }
    if (full && !redacted) {
      job.put("user_email", "etl@example.com").putObject("status").put("state", state);
      configuration(job.putObject("configuration").put("jobType", type));
    }
    return job;
  }

  private void statistics(ObjectNode statistics) {
    statistics.put("creationTime", Long.toString(createdAt));
    if (!state.equals("PENDING")) {
      statistics.put("startTime", Long.toString(startedAt));
    }
    if (state.equals("DONE")) {
      statistics.put("endTime", Long.toString(endedAt));
    }
    if (reservation != null) {
      statistics.put("reservation_id", reservation);
    }
    if (children > 0) {
      statistics.put("numChildJobs", Integer.toString(children));
    }
    if (parent != null) {
      statistics.put("parentJobId", parent);
    }
    if (type.equals("QUERY") && statement != null) {
      statistics.putObject("query").put("statementType", statement);
    }
  }

  private void configuration(ObjectNode configuration) {
    if (type.equals("LOAD")) {
      configuration.putObject("load").put("sourceFormat", "CSV");
      return;
    }
    ObjectNode query = configuration.putObject("query");
    query.put("query", "SELECT * FROM hr." + SECRET).put("priority", priority);
    if (continuous) {
      query.put("continuous", true);
    }
  }

  private synchronized FakeJob change(Runnable change) {
    change.run();
    return this;
  }
}
