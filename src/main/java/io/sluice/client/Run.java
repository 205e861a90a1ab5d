package io.sluice.client;

import io.sluice.model.JobKey;
import io.sluice.threads.Daemons;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one command under a lease: waits its turn, renews while it runs, and frees the place. */
public final class Run {
  /** Set for the command to its job, as {@code project:id}. */
  public static final String LEASE_VARIABLE = "SLUICE_LEASE";

  /** EX_TEMPFAIL of sysexits.h. */
  private static final int NO_TURN = 75;

  /** What to run, and as which job. */
  public record Plan(LeaseRequest request, Duration maxWait, List<String> command) {}

  /** How the command ended; without a failure, it succeeded. */
  private record Outcome(int status, @Nullable String failure) {}

  private final LeaseClient api;
  private final Plan plan;
  private final JobKey key;
  private final Pace pace;
  private final Notices notices;
  private final BlockingQueue<Signal> signals = new LinkedBlockingQueue<>();

  public Run(Endpoint service, Plan plan, PrintWriter err) {
    this.plan = plan;
    this.key = plan.request().key();
    this.pace = Pace.of(plan.request().ttl());
    this.api = new LeaseClient(service, pace.patience());
    this.notices = new Notices(err);
  }

  /** Takes a signal that this process received. Safe to call from any thread. */
  public void signal(Signal signal) {
    signals.add(signal);
  }

  /** Returns the exit status. */
  public int underLease() throws InterruptedException {
    Turn turn = new Turn(api, plan, signals, notices);
    Renewer renewer;
    try {
      renewer = new Renewer(api, key, pace, turn.await());
    } catch (Turn.Missed missed) {
      notices.say("The command was not started. " + missed.getMessage());
      if (turn.holdsLease()) {
        finish("The command was not started.", Duration.ZERO);
      }
      return NO_TURN;
    }
    notices.waitIsOver();
    Thread renewing = Daemons.start("sluice-renew", renewer::renewRepeatedly);
    Outcome outcome = supervise(Map.of(LEASE_VARIABLE, key.toString()), renewer::reasonToStop);
    renewing.interrupt();
    finish(outcome.failure(), plan.request().ttl());
    return outcome.status();
  }

  /** Runs the command in the place of an enclosing run, for which it would wait forever. */
  public int nested() throws InterruptedException {
    return supervise(Map.of(), () -> null).status();
  }

  private Outcome supervise(Map<String, String> variables, Supplier<@Nullable String> reasonToStop)
      throws InterruptedException {
    try (ProcessTree command = ProcessTree.start(plan.command(), variables)) {
      String stoppedFor = null;
      while (stoppedFor == null && !command.endsWithin(Pace.TICK)) {
        Signal signal = signals.poll();
        if (signal != null) {
          command.passOn(signal);
        }
        stoppedFor = reasonToStop.get();
      }
      if (stoppedFor != null) {
        notices.say(stoppedFor + " Stopping the command.");
      }
      signals.clear();
      int status = command.stop(pace.grace());
      if (stoppedFor != null) {
        // Many programs exit with 0 when told to stop, and a script must not take that for success.
        return new Outcome(status == 0 ? Signal.TERM.exitStatus() : status, stoppedFor);
      }
      return new Outcome(
          status, status == 0 ? null : "The command exited with status " + status + ".");
    } catch (ProcessTree.NotStarted e) {
      notices.say(String.valueOf(e.getMessage()));
      return new Outcome(e.status(), e.getMessage());
    }
  }

  /** Frees the place, or leaves that to the expiry after a signal or that long an outage. */
  private void finish(@Nullable String failure, Duration keepTrying) throws InterruptedException {
    Deadline giveUp = Deadline.in(keepTrying);
    while (true) {
      try {
        api.finish(key, failure);
        return;
      } catch (Declined e) {
        notices.say("The job's end was not recorded. " + e.getMessage());
        return;
      } catch (IOException e) {
        if (giveUp.hasPassed()
            || signals.poll(Pace.RETRY.toMillis(), TimeUnit.MILLISECONDS) != null) {
          notices.say("The lease is left to expire. " + api.trouble(e));
          return;
        }
        notices.status(api.trouble(e) + " Trying again to free the place.");
      }
    }
  }
}
