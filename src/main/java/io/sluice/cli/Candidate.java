package io.sluice.cli;

import io.sluice.http.ApiServer;
import io.sluice.http.ListenAddress;
import io.sluice.model.Leader;
import io.sluice.service.AdmissionService;
import io.sluice.store.Election;
import io.sluice.store.Store;
import io.sluice.store.StoreException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An instance's life among others on one store: it stands by and passes requests on until it wins
 * the lead, and stands by again if it loses it. Confined to one thread.
 */
final class Candidate {
  /** How often {@link #step} is due. */
  static final Duration PACE = Duration.ofMillis(200);

  // After a failed term, since the fault may be this instance's own: the others get the first try.
  private static final int STEPS_OF_REST = 3;

  private static final System.Logger LOG = System.getLogger(Candidate.class.getName());

  private final Election election;
  private final ApiServer api;
  private final ListenAddress address;
  private final Supplier<AdmissionService> nextTerm;
  private AdmissionService admission;
  private boolean leading;
  private int stepsToRest;
  private @Nullable Leader announced;
  private String lastNews = "";

  /**
   * Does nothing until its first step.
   *
   * @param address where the other instances reach this one
   * @param nextTerm replaces the service with one that has not led
   */
  Candidate(
      Election election,
      ApiServer api,
      ListenAddress address,
      AdmissionService admission,
      Supplier<AdmissionService> nextTerm) {
    this.election = election;
    this.api = api;
    this.address = address;
    this.admission = admission;
    this.nextTerm = nextTerm;
  }

  /** Outlives any failure of the store. Any other failure is thrown. */
  void step() {
    try {
      if (leading) {
        goOnLeading();
      } else if (stepsToRest > 0) {
        stepsToRest--;
      } else {
        campaign();
      }
    } catch (StoreException e) {
      api.forwardTo(null);
      report(System.Logger.Level.WARNING, "Without a leader. " + e.getMessage());
      if (leading) {
        leading = false;
        admission = nextTerm.get();
        stepsToRest = STEPS_OF_REST;
      }
    }
  }

  /** The first step, at which a failure of the store is thrown too: it is likely a mistake. */
  void campaign() {
    Optional<Store> won = election.tryToLead();
    if (won.isPresent()) {
      lead(won.get());
    } else {
      followLeader();
    }
  }

  private void followLeader() {
    Leader leader = election.leader().orElse(null);
    if (leader == null) {
      api.forwardTo(null);
    } else if (leader.address().equals(address.toString())) {
      // Usually our own announcement, which lingers until the new leader has made its own.
      api.forwardTo(null);
      report(
          System.Logger.Level.WARNING,
          "The leader's address %s is this instance's own. If that lasts, give each one --advertise."
              .formatted(address));
    } else {
      api.forwardTo(leader);
      report(System.Logger.Level.INFO, "Standing by for the leader at " + leader.address());
    }
  }

  private void lead(Store store) {
    leading = true;
    api.forwardTo(null);
    try {
      // Before recovery, so that standbys stop waiting for answers from a frozen leader.
      announce();
    } catch (StoreException e) {
      store.close();
      throw e;
    }
    admission.lead(store);
    report(System.Logger.Level.INFO, "Leading, at " + address);
  }

  private void goOnLeading() {
    try {
      admission.stopped().getNow(null);
    } catch (CompletionException e) {
      throw e.getCause() instanceof StoreException ofTheStore ? ofTheStore : e;
    }
    if (!self().equals(announced)) {
      announce();
    }
  }

  private void announce() {
    announced = self();
    election.announce(announced);
  }

  private Leader self() {
    return new Leader(address.toString(), api.certificate());
  }

  private void report(System.Logger.Level level, String news) {
    if (!news.equals(lastNews)) {
      lastNews = news;
      LOG.log(level, news);
    }
  }
}
