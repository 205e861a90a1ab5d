package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/** Changes one project's reservations, assignment and timeout, by the API and by DDL. */
final class Administrator {
  static final int HIGHEST_TARGET = 3;

  /** The configuration assigns the whole organization to this, in the US. */
  static final String SHARED = "admin:US.shared";

  private final Random random;
  private final Collection<ToldJob> jobs;
  private Holdings told = Holdings.NONE;
  private Holdings inDoubt;
  private String statementInDoubt;
  private int serial;

  /** {@code jobs} is a live view of the project's jobs, which some changes touch. */
  Administrator(Random random, Collection<ToldJob> jobs) {
    this.random = random;
    this.jobs = jobs;
  }

  /** Where a new job goes; empty on demand. */
  String pool(Line line) {
    return told.assignedTo().isEmpty() ? inherited(line) : id(line, told.assignedTo());
  }

  boolean hasShortTimeout() {
    return !told.timeoutMs().isEmpty();
  }

  void step(Line line) {
    List<String> names = List.copyOf(told.targets().keySet());
    if (names.size() < 2) {
      create(line, "r" + ++serial, 1 + random.nextInt(HIGHEST_TARGET));
      return;
    }
    String name = names.get(random.nextInt(names.size()));
    switch (random.nextInt(8)) {
      case 0 -> delete(line, name);
      case 1 -> setTimeout(line, hasShortTimeout() ? "" : "" + (1 + random.nextInt(500)));
      case 2, 3 -> setTarget(line, name, told.targets().get(name) % HIGHEST_TARGET + 1);
      default -> {
        if (told.assignedTo().isEmpty()) {
          assign(line, name);
        } else if (told.assignedTo().equals(name)) {
          unassign(line, name);
        } else {
          move(line, name);
        }
      }
    }
  }

  /** Leaves nothing in force. */
  void leave(Line line) {
    told.targets().keySet().forEach(name -> delete(line, name));
    setTimeout(line, "");
  }

  /** The catalogue is as it was last acknowledged, or else has the whole of the change in doubt. */
  void audit(Line line) {
    Holdings held = Holdings.inViews(line);
    assertThat(held)
        .as(line.project())
        .isIn(told, inDoubt)
        .isEqualTo(held.reread(line, path(line)));
    if (statementInDoubt != null) {
      assertThat(line.api().get(line.jobs() + "/" + statementInDoubt).status())
          .as("a statement's job exists just if it took effect")
          .isEqualTo(held.equals(told) ? 404 : 200);
    }
    told = held;
    inDoubt = null;
    statementInDoubt = null;
  }

  private void create(Line line, String name, int target) {
    String body = "{'slotCapacity': 50, 'concurrency': %s}".formatted(target);
    change(
        line,
        told.withTarget(name, target),
        "CREATE RESERVATION `%s` OPTIONS (slot_capacity = 50, target_job_concurrency = %s)"
            .formatted(sqlName(line, name), target),
        () -> line.post(path(line) + "?reservationId=" + name, body));
  }

  private void setTarget(Line line, String name, int target) {
    change(
        line,
        told.withTarget(name, target),
        "ALTER RESERVATION `%s` SET OPTIONS (target_job_concurrency = %s)"
            .formatted(sqlName(line, name), target),
        () -> line.send("PATCH", path(line) + "/" + name, "{'concurrency': " + target + "}"));
  }

  private void delete(Line line, String name) {
    jobs.stream()
        .filter(job -> job.last().reservation().equals(id(line, name)))
        .forEach(job -> job.mayEndAs("timeout"));
    change(
        told.without(name), () -> line.send("DELETE", path(line) + "/" + name + "?force=true", ""));
  }

  private void assign(Line line, String name) {
    String body = "{'assignee': 'projects/%s', 'jobType': 'QUERY'}".formatted(line.project());
    change(
        line,
        told.assigned(name),
        "CREATE ASSIGNMENT `%s.own` OPTIONS (assignee = 'projects/%s', job_type = 'QUERY')"
            .formatted(sqlName(line, name), line.project()),
        () -> line.post(path(line) + "/" + name + "/assignments?assignmentId=own", body));
  }

  private void move(Line line, String name) {
    String body = "{'destinationId': '%s/%s'}".formatted(path(line).substring(4), name);
    change(told.assigned(name), () -> line.post(assignment(line) + ":move", body));
  }

  private void unassign(Line line, String name) {
    jobs.forEach(job -> job.mayMove(id(line, name), inherited(line)));
    change(
        line,
        told.assigned(""),
        "DROP ASSIGNMENT `%s.own`".formatted(sqlName(line, name)),
        () -> line.send("DELETE", assignment(line), ""));
    jobs.forEach(job -> job.assignmentRemoved(id(line, name)));
  }

  private void setTimeout(Line line, String millis) {
    String sql =
        "ALTER PROJECT SET OPTIONS (`%s.default_interactive_query_queue_timeout_ms` = %s)"
            .formatted(line.region(), millis.isEmpty() ? "NULL" : millis);
    change(told.withTimeout(millis), () -> execute(line, sql));
  }

  private void change(Line line, Holdings after, String sql, Runnable byApi) {
    change(after, random.nextBoolean() ? byApi : () -> execute(line, sql));
  }

  private void change(Holdings after, Runnable request) {
    inDoubt = after;
    try {
      request.run();
      told = after;
    } catch (Line.Refused refused) {
      inDoubt = null;
      statementInDoubt = null;
      throw refused;
    }
    inDoubt = null;
    statementInDoubt = null;
  }

  private void execute(Line line, String sql) {
    statementInDoubt = "ddl-" + ++serial;
    JsonNode job =
        line.post(
            line.jobs(),
            "{'jobReference': {'jobId': '%s'}, 'configuration': {'query': {'query': %s, 'useLegacySql': false}}}"
                .formatted(statementInDoubt, Line.json(sql)));
    assertThat(job.required("status")).as(sql).hasToString("{\"state\":\"DONE\"}");
  }

  private String assignment(Line line) {
    return path(line) + "/" + told.assignedTo() + "/assignments/own";
  }

  private static String inherited(Line line) {
    return line.location().equals("US") ? SHARED : "";
  }

  private static String path(Line line) {
    return "/v1/projects/%s/locations/%s/reservations".formatted(line.project(), line.location());
  }

  private static String id(Line line, String name) {
    return line.project() + ":" + line.location() + "." + name;
  }

  private static String sqlName(Line line, String name) {
    return line.project() + "." + line.region() + "." + name;
  }
}
