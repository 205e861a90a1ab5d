package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What a client asked of one job, and was last told about it. Each new answer must follow on. */
final class ToldJob {
  static final String SUCCESS = "";

  final JobKind kind;
  final int serial;

  /** How many rows a query gives. */
  final int rows;

  /** The client has no more to do with it. */
  boolean released;

  private final Set<String> possibleEnds = new HashSet<>();
  private Sighting last;
  private long queueDeadline;
  private boolean toldToStop;
  private String movesFrom;
  private String movesTo;
  private boolean hasMoved;

  ToldJob(JobKind kind, int serial, int rows) {
    this.kind = kind;
    this.serial = serial;
    this.rows = rows;
  }

  Sighting last() {
    return last;
  }

  /** The client has given it cause to end with these reasons. */
  void mayEndAs(String... reasons) {
    possibleEnds.addAll(List.of(reasons));
  }

  /** The client is removing its assignment, which takes the job along if it still waits there. */
  void mayMove(String from, String to) {
    if (last.state() == JobState.PENDING && last.reservation().equals(from)) {
      movesFrom = from;
      movesTo = to;
    }
  }

  void assignmentRemoved(String from) {
    hasMoved |= from.equals(movesFrom);
  }

  void seeLease(JsonNode lease) {
    see(Sighting.ofLease(lease));
    if (last.state() == JobState.PENDING) {
      long deadline = lease.required("queueDeadline").asLong();
      assertThat(queueDeadline).as("the deadline of %s", lease).isIn(0L, deadline);
      queueDeadline = deadline;
    } else if (last.state() == JobState.RUNNING) {
      assertThat(!toldToStop || lease.has("cancelRequested")).as("%s is to stop", lease).isTrue();
      toldToStop = lease.has("cancelRequested");
    }
  }

  void see(Sighting now) {
    if (last != null) {
      requireToFollow(now);
    }
    if (now.state() == JobState.DONE) {
      assertThat(now.error()).as("the end of %s", now).isIn(possibleEnds);
    }
    last = now;
  }

  private void requireToFollow(Sighting now) {
    String change = last + " became " + now;
    assertThat(now.state()).as(change).isGreaterThanOrEqualTo(last.state());
    assertThat(now.createdAt()).as(change).isEqualTo(last.createdAt());
    if (last.state() == JobState.DONE) {
      assertThat(now).isEqualTo(last);
    } else if (last.state() == JobState.RUNNING) {
      assertThat(now.startedAt()).as(change).isEqualTo(last.startedAt());
      assertThat(now.reservation()).as(change).isEqualTo(last.reservation());
    } else if (hasMoved && now.state() == JobState.PENDING) {
      assertThat(now.reservation()).as(change).isEqualTo(movesTo);
    } else {
      assertThat(now.reservation()).as(change).isIn(last.reservation(), movesTo);
    }
  }
}
