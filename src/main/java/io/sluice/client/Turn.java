package io.sluice.client;

import io.sluice.model.JobKey;
import io.sluice.model.JobState;
import io.sluice.threads.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Submits a lease and waits until it runs, through restarts and failovers of the service. */
final class Turn {
  /** How long an address is tried that may be mistyped, or whose service may be restarting. */
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(10);

  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(10);

  /** The turn did not come. The message says why. */
  static final class Missed extends Exception {
    Missed(String why) {
      super(why);
    }
  }

  private final LeaseClient api;
  private final Run.Plan plan;
  private final JobKey key;
  private final Pace pace;
  private final BlockingQueue<Signal> signals;
  private final Notices notices;
  private final Deadline giveUp;
  private boolean holdsLease;

  /** Null while the service answers. */
  private @Nullable Deadline outageEnds;

  private boolean addressIsRight;

  Turn(LeaseClient api, Run.Plan plan, BlockingQueue<Signal> signals, Notices notices) {
    this.api = api;
    this.plan = plan;
    this.key = plan.request().key();
    this.pace = Pace.of(plan.request().ttl());
    this.signals = signals;
    this.notices = notices;
    this.giveUp = Deadline.in(plan.maxWait());
  }

  /** Whether the service has, as far as is known, an unfinished lease that is ours to finish. */
  boolean holdsLease() {
    return holdsLease;
  }

  /** Returns once the lease runs, with the time until which that can be trusted. */
  Deadline await() throws Missed, InterruptedException {

    while (true) {
      try {
        Deadline trusted = Deadline.in(pace.trust());
        // A process that was suspended may read an answer long after the lease has expired.
        Deadline stale = Deadline.in(pace.trust().dividedBy(2));
        Lease lease = holdsLease ? poll() : api.submit(plan.request());
        holdsLease = true;
        addressIsRight = true;
        outageEnds = null;
        requireWanted(lease);
        if (lease.state() == JobState.PENDING) {
          requireTimeLeft("");
          notices.status(
              "Job %s waits at position %s: %s.".formatted(key, lease.position(), obstacle(lease)));
        } else if (!stale.hasPassed()) {
          return trusted;
        }
      } catch (Declined e) {
        holdsLease = false;
        throw new Missed(String.valueOf(e.getMessage()));
      } catch (IOException e) {
        bear(e);
      }
    }
  }

  /**
   * Pauses before the next try. An outage counts from its first failure, however long that took.
   */
  private void bear(IOException failure) throws Missed, InterruptedException {
    if (failure instanceof TryLater && !addressIsRight) {
      addressIsRight = true;
      outageEnds = null;
    }
    if (outageEnds == null) {
      outageEnds = Deadline.in(addressIsRight ? LONGEST_OUTAGE : FIRST_CONTACT);
    }
    String trouble = api.trouble(failure);
    if (outageEnds.hasPassed()) {
      throw new Missed(trouble);
    }
    requireTimeLeft(" " + trouble);
    notices.status(trouble + " Trying again.");
    requireNo(signals.poll(Pace.RETRY.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Polls on another thread, since a blocked socket would not notice a signal. */
  private Lease poll() throws IOException, Declined, Missed, InterruptedException {
    FutureTask<Lease> answer = new FutureTask<>(() -> api.renew(key, giveUp.left(pace.poll())));
    Daemons.start("sluice-poll", answer);
    while (true) {
      try {
        return answer.get(Pace.TICK.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillWaiting) {
        requireNo(signals.poll());
      } catch (ExecutionException e) {
        if (e.getCause() instanceof IOException unavailable) {
          throw unavailable;
        }
        if (e.getCause() instanceof Declined declined) {
          throw declined;
        }
        throw new IllegalStateException(e);
      }
    }
  }

  private static String obstacle(Lease lease) {
    String pool =
        lease.reservationId() == null
            ? "the project's on-demand pool"
            : "reservation " + lease.reservationId();
    return switch (String.valueOf(lease.waitReason())) {
      case "target" -> pool + " is at its target concurrency";
      case "threshold" -> pool + " is at its concurrency threshold";
      case "batch_limit" -> pool + " is at its batch limit";
      default -> pool + " has no free place";
    };
  }

  private void requireWanted(Lease lease) throws Missed {
    if (lease.state() == JobState.DONE) {
      holdsLease = false;
      throw new Missed(lease.ending());
    }
    if (lease.cancelRequested()) {
      throw new Missed("The job was cancelled.");
    }
    requireNo(signals.poll());
  }

  private void requireTimeLeft(String detail) throws Missed {
    if (giveUp.hasPassed()) {
      throw new Missed("Its turn did not come within --max-wait." + detail);
    }
  }

  private static void requireNo(@Nullable Signal signal) throws Missed {
    if (signal != null) {
      throw new Missed("SIG" + signal + " arrived while it waited.");
    }
  }
}
