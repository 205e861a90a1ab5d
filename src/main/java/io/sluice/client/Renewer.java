package io.sluice.client;

import io.sluice.model.JobKey;
import io.sluice.model.JobState;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps a running lease alive from a thread of its own, and knows when its work must stop. */
final class Renewer {
  private final LeaseClient api;
  private final JobKey key;
  private final Pace pace;
  private volatile Deadline trusted;
  private volatile String trouble = "";
  private volatile @Nullable String verdict;

  Renewer(LeaseClient api, JobKey key, Pace pace, Deadline trusted) {
    this.api = api;
    this.key = key;
    this.pace = pace;
    this.trusted = trusted;
  }

  /** Renews until the lease is cancelled or lost, or the thread is interrupted. */
  void renewRepeatedly() {
    try {
      while (verdict == null) {
        Thread.sleep(pace.renewal().toMillis());
        renew();
      }
    } catch (InterruptedException commandEnded) {
      Thread.currentThread().interrupt();
    }
  }

  private void renew() {
    try {
      // Counted from before the request, so never later than the service's own expiry.
      Deadline extended = Deadline.in(pace.trust());
      Lease lease = api.renew(key, Duration.ZERO);
      if (lease.state() != JobState.RUNNING) {
        verdict = "The lease has ended. " + lease.ending();
      } else if (lease.cancelRequested()) {
        verdict = "The job was cancelled.";
      } else {
        trusted = extended;
        trouble = "";
      }
    } catch (Declined e) {
      verdict = "The lease is lost. " + e.getMessage();
    } catch (IOException e) {
      trouble = " " + api.trouble(e);
    }
  }

  /** Null while the work may go on. */
  @Nullable String reasonToStop() {
    if (verdict == null && trusted.hasPassed()) {
      return "The lease was not renewed in time, so its place may be given away." + trouble;
    }
    return verdict;
  }
}
