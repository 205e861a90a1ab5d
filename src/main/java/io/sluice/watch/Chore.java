package io.sluice.watch;

import io.sluice.model.Job;
import io.sluice.model.ProjectId;
import io.sluice.stats.Coverage;
import io.sluice.watch.google.Failure;
import java.time.Duration;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Something that is read again and again: when it is next due, and what to do when it fails. */
final class Chore {
  static final String VIEWER = "roles/bigquery.resourceViewer";

  private static final long LONGEST_RETRY_AFTER_MS = Duration.ofMinutes(10).toMillis();

  /**
   * What a chore is for.
   *
   * @param action completes "Cannot ..."
   * @param project whose errors its failures count as
   * @param remedy what to do about a missing permission
   */
  record Purpose(String action, @Nullable ProjectId project, String remedy) {
    static Purpose needing(String permission, String role, ProjectId project, String action) {
      return new Purpose(
          action,
          project,
          "It takes %s: grant %s on project %s.".formatted(permission, role, project));
    }
  }

  /** The wait after a failure doubles from the first to the longest. */
  record Backoff(Duration first, Duration longest) {
    long millisAfter(int failures) {
      return Math.min(longest.toMillis(), first.toMillis() << Math.min(failures - 1, 20));
    }
  }

  private final Agenda agenda;
  private final Purpose purpose;
  private final Backoff backoff;
  private long dueAt;
  private int failures;
  private boolean tried;
  private Coverage.@Nullable ErrorReason trouble;

  Chore(Agenda agenda, Purpose purpose, Backoff backoff) {
    this.agenda = agenda;
    this.purpose = purpose;
    this.backoff = backoff;
    this.dueAt = agenda.now();
  }

  boolean isDue() {
    return dueAt <= agenda.now();
  }

  /** Whether it has succeeded or failed at least once. */
  boolean wasTried() {
    return tried;
  }

  boolean isDenied() {
    return trouble == Coverage.ErrorReason.PERMISSION_DENIED;
  }

  Errand begin() {
    return begin(CallQueue.Urgency.URGENT);
  }

  /** Begins a round. Its calls rank by when it was due, so a slow one keeps its turn. */
  Errand begin(CallQueue.Urgency urgency) {
    Errand errand = new Errand(agenda.calls, urgency, dueAt, this::failed);
    dueAt = Job.NEVER;
    return errand;
  }

  void succeeded(long nextAt) {
    if (trouble != null) {
      agenda.tell("Can %s again.".formatted(purpose.action));
    }
    trouble = null;
    answered(nextAt);
  }

  /** Part of the answer is missing. That is an error, but asking less often would not help. */
  void partlyFailed(Failure failure, long nextAt) {
    report(failure);
    answered(nextAt);
  }

  private void answered(long nextAt) {
    tried = true;
    failures = 0;
    dueAt = nextAt;
  }

  private void failed(Failure failure) {
    report(failure);
    tried = true;
    long wait = backoff.millisAfter(++failures);
    // Chores that failed together must not come back together.
    long spread = Math.floorMod(spreadOf(purpose.action), wait / 4 + 1);
    long asked = Math.min(failure.retryAfterMs(), LONGEST_RETRY_AFTER_MS);
    dueAt = agenda.now() + Math.max(wait - spread, asked);
  }

  /** Logs only what is new, so that an outage is a line for each project, not for each poll. */
  private void report(Failure failure) {
    if (purpose.project != null) {
      agenda.count(purpose.project, failure.reason());
    }
    if (trouble != failure.reason()) {
      trouble = failure.reason();
      agenda.tell(
          "Cannot %s. %s%s"
              .formatted(
                  purpose.action, isDenied() ? purpose.remedy + " " : "", failure.getMessage()));
    }
  }

  /** A number that is far apart even for names that are alike. */
  static long spreadOf(String name) {
    return new SplittableRandom(name.hashCode()).nextLong();
  }
}
